"""An account area whose invoices are behind a one-time code."""

from calendar import month_abbr

from tests.support.web import Reply

CODE = "482913"
PAGE_SIZE = 10
# Newest first, as (number, year, month).
INVOICES = [(f"INV-{year}{month:02}", year, month) for year in (2026, 2025, 2024) for month in range(12, 0, -1)]
SHELL = """<!doctype html><title>{title} | Cloudhost</title><style>body{{font:16px sans-serif}}td{{padding:12px}}</style>
<nav><a href=/account>Overview</a> <a href=/servers>Servers</a> <a href=/billing>Billing</a></nav>
<main><h1>{title}</h1>{body}</main>"""
BOXES = "".join(f"<input name=d{n} maxlength=1 size=1 inputmode=numeric aria-label='Digit {n + 1}'>" for n in range(6))
PROMPT = f"""<p>We sent a 6-digit code to the phone ending in 41.</p><form method=post action=/verify>{BOXES}</form>
<a href=/verify>Resend code</a><script>document.forms[0].oninput = ({{target}}) =>
target.nextElementSibling ? target.nextElementSibling.focus() : target.form.submit()</script>"""


def pdf_of(number):
    return f"%PDF-1.4\n% Invoice {number}\n%%EOF\n".encode()


class Billing:
    def __init__(self, web):
        self.downloaded = []
        # Chrome treats localhost as it does https, and doubts downloads from any other http site.
        self.url = web.add("/account", SHELL.format(title="Overview", body="<p>3 servers are running."), "localhost")
        web.add("/billing", self._verified(self._list))
        web.add("/billing/pdf", self._verified(self._pdf))
        web.add("/verify", self._verify)

    def _verified(self, view):
        ask = Reply(status=302, headers={"Location": "/verify"})
        return lambda hit: view(hit) if "verified=1" in hit.headers.get("cookie", "") else ask

    def _verify(self, hit):
        if "".join(hit.form.values()) == CODE:
            return Reply(status=303, headers={"Location": "/billing", "Set-Cookie": "verified=1"})
        return SHELL.format(title="Confirm it's you", body=PROMPT)

    def _list(self, hit):
        year, page = hit.query.get("year", ""), int(hit.query.get("page", 1))
        found = [invoice for invoice in INVOICES if year in ("", str(invoice[1]))]
        rows = "".join(
            f"<tr><td>{number}<td>1 {month_abbr[month]} {of}<td>€{40 + month}.00<td>Paid"
            f"<td><a href=/billing/pdf?number={number} title='Download PDF'><svg width=16 height=16></svg></a>"
            for number, of, month in found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        )
        years = "".join(f"<option{' selected' * (year == str(each))}>{each}" for each in (2026, 2025, 2024))
        more = f"<a href='?year={year}&page={page + 1}'>Older</a>" * (len(found) > page * PAGE_SIZE)
        body = f"""<form><label>Year <select name=year onchange=form.submit()><option value="">All{years}</select>
        </label></form><table><tr><th>Invoice<th>Date<th>Amount<th>Status<th>{rows}</table>{more}"""
        return SHELL.format(title="Invoices", body=body)

    def _pdf(self, hit):
        number = hit.query["number"]
        self.downloaded.append(number)
        saved_as = {"Content-Disposition": f"attachment; filename={number}.pdf"}
        return Reply(pdf_of(number), type="application/pdf", headers=saved_as)
