"""Runs in browser-use 0.13's own environment, and answers one JSON request a line."""

import asyncio
import json
import sys

from browser_use import BrowserProfile, BrowserSession, Tools


async def serve(port: str) -> None:
    viewport = {"width": 1280, "height": 800}
    profile = BrowserProfile(cdp_url=f"http://127.0.0.1:{port}", enable_default_extensions=False, viewport=viewport)
    session, tools = BrowserSession(browser_profile=profile), Tools()
    await session.start()
    while line := await asyncio.to_thread(sys.stdin.readline):
        for name, params in json.loads(line):
            await tools.registry.execute_action(name, params, browser_session=session)
        state = await session.get_browser_state_summary(include_screenshot=False)
        print(json.dumps(state.dom_state.llm_representation()), flush=True)


asyncio.run(serve(sys.argv[1]))
