"""A company's job page, whose application form is in a frame from a hiring service."""

import json
from email.parser import BytesParser
from email.policy import HTTP

from tests.support.web import Reply

PLACES = ["Lisbon, Portugal", "Lisburn, United Kingdom", "London, Ontario, Canada", "London, United Kingdom"]
JOB = """<!doctype html><title>Data Engineer | Northwind Careers</title>
<style>body{font:16px/1.5 sans-serif;margin:0}main{max-width:720px;margin:auto}iframe{width:100%;border:0}
header{position:sticky;top:0;background:#fff;padding:16px}
#cookies{position:fixed;inset:auto 0 0;background:#eee;padding:24px}</style>
<header><a href=/>Northwind</a> <nav><a href=/teams>Teams</a> <a href=/jobs>Open roles</a></nav></header>
<main><h1>Data Engineer</h1><p>London or remote. Full time.</p><a href=#apply>Apply now</a>
<h2>What you will do</h2><ul>DUTIES</ul>
<h2 id=apply>Apply for this job</h2><iframe title="Job application" scrolling=no src="FORM"></iframe></main>
<div id=cookies>We use cookies to measure visits. <button onclick=cookies.remove()>Accept all</button>
<button onclick=cookies.remove()>Only necessary</button></div>
<script>onmessage = ({data}) => document.querySelector('iframe').style.height = data.height + 'px'</script>"""
FORM = """<!doctype html><title>Application</title>
<style>body{font:16px sans-serif}.field{margin:20px 0;position:relative}label{display:block}.error{color:#b00}
[role=listbox]{position:absolute;z-index:1;background:#fff;border:1px solid;margin:0}input[type=file]{display:none}
[role=combobox]{border:1px solid;padding:6px}</style>
<form novalidate>
<div class=field><label for=first>First Name <span aria-hidden=true>*</span></label><input id=first required></div>
<div class=field><label for=last>Last Name <span aria-hidden=true>*</span></label><input id=last required></div>
<div class=field><label for=email>Email <span aria-hidden=true>*</span></label><input id=email required></div>
<div class=field><label for=phone>Phone</label><input id=phone type=tel></div>
<div class=field><label for=place>Location (City) *</label>
  <input id=place role=combobox aria-autocomplete=list aria-controls=places autocomplete=off required>
  <ul id=places role=listbox hidden></ul></div>
<div class="field upload" id=resume><div>Resume/CV *</div><button type=button>Attach</button>
  <input type=file accept=.pdf,.docx><span class=file></span><p>Accepted file types: pdf, docx</p></div>
<div class="field upload" id=letter><div>Cover Letter</div><button type=button>Attach</button>
  <input type=file accept=.pdf,.docx><span class=file></span><p>Accepted file types: pdf, docx</p></div>
<div class=field><label id=asks>How did you hear about us? *</label>
  <div id=source role=combobox tabindex=0 aria-labelledby=asks aria-controls=sources>Select...</div>
  <ul id=sources role=listbox hidden><li role=option>A friend<li role=option>Job board<li role=option>Other</ul></div>
<fieldset><legend>Are you allowed to work in the UK? *</legend>
  <label><input type=radio name=allowed value=1> Yes</label><label><input type=radio name=allowed value=0> No</label>
</fieldset>
<fieldset><legend>Will you need visa sponsorship? *</legend>
  <label><input type=radio name=visa value=1> Yes</label><label><input type=radio name=visa value=0> No</label>
</fieldset>
<div class=field><label for=why>Why Northwind?</label><textarea id=why></textarea></div>
<label><input type=checkbox id=consent> I agree to the <a href=/privacy target=_blank>privacy notice</a> *</label>
<p class=error role=alert id=problem></p><button>Submit application</button></form>
<script>
const form = document.forms[0], chosen = {};
new ResizeObserver(() => parent.postMessage({height: document.body.offsetHeight + 40}, '*')).observe(document.body);
let timer;
place.oninput = () => {
  delete chosen.place; clearTimeout(timer);
  timer = setTimeout(async () => {
    const found = await (await fetch('/places?q=' + encodeURIComponent(place.value))).json();
    places.innerHTML = found.map((name) => `<li role=option>${name}</li>`).join(''); places.hidden = !found.length;
  }, 250);
};
places.onclick = ({target}) => { chosen.place = place.value = target.textContent; places.hidden = true };
source.onclick = () => sources.hidden = !sources.hidden;
sources.onclick = ({target}) => { chosen.source = source.textContent = target.textContent; sources.hidden = true };
for (const box of document.querySelectorAll('.upload')) {
  const input = box.querySelector('input');
  box.querySelector('button').onclick = () => input.click();
  input.onchange = async () => {
    const body = new FormData(); body.append('file', input.files[0]);
    chosen[box.id] = (await (await fetch('/uploads', {method: 'POST', body})).json()).id;
    box.querySelector('.file').textContent = input.files[0].name;
  };
}
form.onsubmit = async (event) => {
  event.preventDefault();
  const typed = Object.fromEntries([first, last, email, phone, why].map((field) => [field.id, field.value]));
  const answers = {...typed, ...chosen, allowed: form.allowed.value, visa: form.visa.value, consent: consent.checked};
  const reply = await fetch('/applications', {method: 'POST', body: JSON.stringify(answers)});
  if (reply.ok) form.outerHTML = '<h2>Thank you for applying.</h2><p>We have received your application.</p>';
  else problem.textContent = (await reply.json()).error;
};
</script>"""
REQUIRED = ["first", "last", "email", "place", "resume", "source", "allowed", "visa", "consent"]


def as_json(value, status=200):
    return Reply(json.dumps(value), status, type="application/json")


class Careers:
    def __init__(self, web):
        # By id: the file's name and its bytes.
        self.uploads = {}
        self.applications = []
        form = web.add("/embed/job_app", FORM, "boards.hire.test")
        duties = "".join(f"<li>Own pipeline {n}, from ingestion to the dashboards that teams use." for n in range(30))
        self.url = web.add("/jobs/4012", JOB.replace("FORM", form).replace("DUTIES", duties), "northwind.test")
        web.add("/places", lambda hit: as_json([p for p in PLACES if p.lower().startswith(hit.query["q"].lower())]))
        web.add("/uploads", self._upload)
        web.add("/applications", self._apply)

    def _upload(self, hit):
        head = f"Content-Type: {hit.headers['content-type']}\r\n\r\n".encode()
        [part] = BytesParser(policy=HTTP).parsebytes(head + hit.body).iter_parts()
        key = f"file-{len(self.uploads)}"
        self.uploads[key] = (part.get_filename(), part.get_payload(decode=True))
        return as_json({"id": key}, 201)

    def _apply(self, hit):
        if missing := [name for name in REQUIRED if not hit.json.get(name)]:
            return as_json({"error": f"Please complete: {', '.join(missing)}"}, 422)
        self.applications.append(hit.json)
        return as_json({}, 201)
