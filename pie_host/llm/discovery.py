"""Models that are there to be used before anything is set up."""

import asyncio

from pie_host.llm.catalogue import list_models
from pie_host.llm.config import Entry
from pie_host.llm.connection import Connection
from pie_host.llm.endpoint import Endpoint
from pie_host.llm.environment import default_url, kinds_with_keys, local_servers
from pie_host.llm.errors import ModelError
from pie_host.llm.providers import PROVIDERS
from pie_host.protocol.models import ModelOffer, ProviderForm

WAIT_SECONDS = 3


async def find_offers(connection: Connection) -> list[ModelOffer]:
    """No provider is contacted for a key in the environment until the user takes the offer."""
    running = await asyncio.gather(*(_running(connection, kind, url) for kind, url in local_servers()))
    from_keys = [
        _offer(kind, default_url(kind), list(PROVIDERS[kind].models), variable)
        for kind, variable in kinds_with_keys().items()
    ]
    return [*filter(None, running), *from_keys]


async def _running(connection: Connection, kind: str, url: str) -> ModelOffer | None:
    try:
        async with asyncio.timeout(WAIT_SECONDS):
            models = await list_models(connection, Endpoint(kind, Entry(kind=kind, base_url=url)))
    except (ModelError, TimeoutError):
        return None
    return _offer(kind, url, list(models)) if models else None


def _offer(kind: str, url: str, models: list[str], variable: str = "") -> ModelOffer:
    form = ProviderForm(kind=kind, base_url=url, model=next(iter(models), ""))
    return ModelOffer(form=form, label=PROVIDERS[kind].label, variable=variable, models=models)
