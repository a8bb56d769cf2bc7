import asyncio

import pytest


@pytest.fixture
def until():
    async def wait(condition):
        async with asyncio.timeout(30):
            while not condition():
                await asyncio.sleep(0.02)

    return wait
