"""A shop's back office: a single-page app whose table is redrawn from an API, under icon-only page buttons."""

import json
from datetime import date, timedelta

from tests.support.web import Reply

NAMES = ["Ann Lee", "José Núñez", "王芳", "Seán O'Brien", 'Bo "Tiny" Ek', "Smith, Jr.", "=Rao Trading"]
STATUSES = ["Paid", "Refunded", "Awaiting payment"]
PAGE = """<!doctype html><title>Orders · Back office</title><style>
body { margin: 0; font: 14px sans-serif; display: flex; height: 100vh; overflow: hidden }
aside { width: 180px; background: #223 } aside a { display: block; padding: 8px; color: white }
main { flex: 1; overflow: auto; padding: 0 24px } .tiles { display: flex; gap: 24px }
table { width: 100%; border-collapse: collapse } td, th { padding: 6px; text-align: left; border-bottom: 1px solid #ddd }
thead th { position: sticky; top: 0; background: white } th button { all: unset; cursor: pointer }
.muted { color: #777; font-size: 12px } .badge { padding: 2px 8px; border-radius: 9px; background: #def }
.sr-only { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0) }
svg { width: 20px; height: 20px } .pager { display: flex; gap: 12px; align-items: center; justify-content: end }
</style><aside><a href=/>Home</a><a href=/orders class=active>Orders</a><a href=/products>Products</a></aside>
<main><h1>Orders</h1><div class=tiles><div class=tile><b>41</b><p>Today</div><div class=tile><b>7</b><p>To ship</div>
<div class=tile><b>2%</b><p>Returns</div></div>
<table><thead><tr><th><input type=checkbox aria-label="Select all"><th><button>Order <span aria-hidden=true>▼</span></button>
<th><button>Date</button><th>Customer<th>Status<th>Shipped<th>Total<th><span class=sr-only>Actions</span></thead>
<tbody id=rows></tbody></table><div class=pager><p id=range></p>
<button id=back aria-label="Go to previous page"><svg viewBox="0 0 24 24"><path d="M15 6l-6 6 6 6z"/></svg></button>
<button id=on aria-label="Go to next page"><svg viewBox="0 0 24 24"><path d="M9 6l6 6-6 6z"/></svg></button></div></main>
<script>
let page = 0;
const tick = (yes) => `<svg role=img aria-label=${yes ? "Yes" : "No"} viewBox="0 0 24 24"><circle cx=12 cy=12 r=6 /></svg>`;
async function show(wanted) {
  rows.innerHTML = "<tr><td colspan=8>Loading…";
  const {total, orders} = await (await fetch(`/api/orders?page=${page = wanted}`)).json();
  rows.innerHTML = orders.map((order) => `<tr><td><input type=checkbox aria-label="Select order">
    <td><a href=/orders/${order.id}>#${order.id}</a><td><time datetime=${order.date}>${order.date}</time>
    <td><div>${order.name}</div><div class=muted>${order.email}</div><td><span class=badge>${order.status}</span>
    <td>${tick(order.shipped)}<td>${order.total}<td><button aria-label="More actions">⋯</button>`).join("");
  range.textContent = `${page * 100 + 1}–${page * 100 + orders.length} of ${total.toLocaleString("en")}`;
  back.disabled = !page;
  on.disabled = page * 100 + orders.length >= total;
}
back.onclick = () => show(page - 1);
on.onclick = () => show(page + 1);
show(0);
</script>"""


def make_orders(count):
    """The newest first."""
    return [
        {
            "id": 10_000 + number,
            "date": str(date(2026, 1, 1) + timedelta(days=number // 6)),
            "name": NAMES[number % len(NAMES)],
            "email": f"buyer{number}@mail.test",
            "status": STATUSES[number % len(STATUSES)],
            "shipped": number % 4 > 0,
            "total": f"{'-' * (number % 3 == 1)}${number * 37 % 250_000 / 100 + 990:,.2f}",
        }
        for number in range(count, 0, -1)
    ]


def back_office(web, orders):
    """Returns the address of the list, which follows later changes to `orders`."""

    def listed(hit):
        start = int(hit.query["page"]) * 100
        return Reply(json.dumps({"total": len(orders), "orders": orders[start : start + 100]}), type="application/json")

    web.add("/api/orders", listed)
    return web.add("/orders", PAGE, "office.test")
