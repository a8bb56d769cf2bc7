"""Gives each task its model."""

from pie_host.agent.task import Task
from pie_host.app.feature import Feature
from pie_host.llm.model import Model


class Models(Feature):
    order = 70

    async def prepare(self, task: Task) -> None:
        choice = task.request.model

        async def open_model() -> Model:
            from pie_host.llm.chat import ChatModel

            return ChatModel(choice.base_url or "", choice.model or "", choice.api_key)

        if choice.base_url:
            task.open_model = open_model
