"""A user who approves whatever a job asks."""


async def approve_all(panel):
    """Answers each card until the task ends, for the whole task where that is offered. Returns their texts."""
    texts = []
    while True:
        await panel.page.locator(".card.open, .chat[data-activity=idle]").first.wait_for(timeout=240_000)
        if not await panel.card.count():
            return texts
        widely = await panel.card.locator("[data-choice=approve_task]").count()
        texts.append(await panel.decide("approve_task" if widely else "approve"))


async def attach(panel, path):
    async with panel.page.expect_file_chooser() as chooser:
        await panel.page.get_by_role("button", name="Attach").click()
    await (await chooser.value).set_files(path)
    await panel.page.get_by_text(path.name).wait_for()


def last_result(request):
    """What the model was told last."""
    return request["messages"][-1]["content"]
