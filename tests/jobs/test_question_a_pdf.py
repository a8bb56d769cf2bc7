import random
import re

from playwright.async_api import expect

from tests.support.model import call
from tests.support.web import Reply

CLAUSES = [
    "The tenant shall keep the premises in good repair and shall give notice of any damage without delay.",
    "The landlord may enter the premises on reasonable notice to inspect them or to show them to a buyer.",
    "Any period of time in this lease is counted in calendar days unless the clause says otherwise.",
    "The rent is payable quarterly in advance, without deduction, to the account that the landlord names.",
    "A deposit that is held under this lease earns no interest, and is returned when the term ends.",
]
FACTS = {
    123: "<pre># Schedule of keys\nFront door: 3</pre><p>A lost key is replaced for a fee of 85 euros.",
    217: "<p>To end the lease early the tenant must give a notice period of ninety days in writing.",
}


def lease():
    sections = (
        f"<section><h2>Clause {page}</h2><p>{' '.join(random.Random(page).choices(CLAUSES, k=12))}</p>"
        f"{FACTS.get(page, '')}</section>"
        for page in range(1, 301)
    )
    return f"<title>Lease</title><style>section {{ break-before: page }}</style>{''.join(sections)}"


def cite(words):
    """An answer that quotes the line, with the page that the result put it on."""

    def answer(request):
        before, _, after = request["messages"][-1]["content"].partition(words)
        return f"Page {re.findall(r'## Page ([0-9]+)', before)[-1]}: {words}{after.partition('.')[0]}"

    return answer


async def test_three_questions_about_300_pages_fetch_the_file_once_and_cite_pages(panel, web, model, cards_shown):
    await panel.tab.goto(web.add("/lease", lease()))
    file = Reply(await panel.tab.pdf(), type="application/pdf", headers={"Cache-Control": "no-store"})
    await panel.tab.goto(web.add("/lease.pdf", file))
    questions = [
        (
            "How do I end the lease early?",
            "notice period to end the lease early",
            "ninety",
            "Page 217: ninety days in writing",
        ),
        ("And a lost key?", "lost key fee", "fee of", "Page 123: fee of 85 euros"),
        ("What is on page 21?", "page 21", "Clause 2", "Page 21: Clause 21 "),
    ]
    for question, search, words, expected in questions:
        model.script(call("read_page", search=search), cite(words))
        await panel.send(question)
        await expect(panel.answers.last).to_contain_text(expected)
        await panel.idle()

    first = str(model.requests[0]["messages"])
    assert "Clause 1" in first and "300 pages" in first
    assert len(str(model.requests[-1]["messages"])) < 50_000
    # Once for Chrome's viewer, and once for Pie.
    assert [hit.path for hit in web.hits].count("/lease.pdf") == 2
    assert await cards_shown(panel) == []
