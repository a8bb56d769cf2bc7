from tests.jobs.approving import approve_all, attach, last_result
from tests.jobs.sites.careers import Careers
from tests.support.model import call

RESUME = b"%PDF-1.4\n\xe2\xe3\xcf\xd3 Ada's career"
ANSWERS = {
    "First Name": "Ada",
    "Last Name": "Lovelace",
    "Email": "ada@example.com",
    "Location (City)": "London, United Kingdom",
    "Resume/CV": "cv.pdf",
    "How did you hear about us?": "Job board",
    "Are you allowed to work in the UK?": "Yes",
    "Will you need visa sponsorship?": "No",
    "Why Northwind?": "I like engines.",
    "I agree to the privacy notice": True,
}


async def test_a_framed_form_with_an_upload_costs_one_card_to_read_and_one_to_send(panel, web, model, tmp_path):
    site = Careers(web)
    await panel.tab.goto(site.url)
    (resume := tmp_path / "cv.pdf").write_bytes(RESUME)
    await attach(panel, resume)
    model.script(call("snapshot", frame="f1"), call("fill_form", fields=ANSWERS, submit="Submit application"), "Done.")
    await panel.send("Apply for this job as Ada Lovelace, ada@example.com, of London")
    reach, submit = await approve_all(panel)

    assert "boards.hire.test" in reach
    for shown in ("Resume/CV *\ncv.pdf", "work in the UK? *\nYes", "visa sponsorship? *\nNo"):
        assert shown in submit
    [sent] = site.applications
    assert site.uploads == {sent.pop("resume"): ("cv.pdf", RESUME)}
    assert sent == {
        "first": "Ada",
        "last": "Lovelace",
        "email": "ada@example.com",
        "phone": "",
        "why": "I like engines.",
        "place": "London, United Kingdom",
        "source": "Job board",
        "allowed": "1",
        "visa": "0",
        "consent": True,
    }
    assert "Thank you for applying" in last_result(model.requests[-1])
