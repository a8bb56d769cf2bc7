"""The options that several commands share."""

from typing import Annotated

from typer import Option

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Provider = Annotated[str | None, Option(envvar="PIE_PROVIDER", help="Such as anthropic or ollama.")]
Model = Annotated[str | None, Option(envvar="PIE_MODEL", help="The model's id.")]
BaseUrl = Annotated[str | None, Option(envvar="PIE_BASE_URL", help="The provider's address.")]
ApiKey = Annotated[str | None, Option(envvar="PIE_API_KEY", help="A key for this run. It is not saved.")]
