"""Product pages as shops write them: prices in pieces, stars as pictures, and specifications folded away."""

import random
from dataclasses import dataclass


@dataclass
class Product:
    shop: str
    name: str
    cents: int
    was: int
    stars: float
    battery_hours: int
    grams: int


HEADPHONES = [
    Product("soundhouse.test", "Aria 700", 24999, 32900, 4.6, 38, 254),
    Product("megamart.test", "Borealis Q", 17950, 19900, 4.1, 61, 291),
    Product("hifi-direct.test", "Cadenza Pro", 39900, 44900, 4.8, 24, 312),
    Product("gadgetbarn.test", "Drift Lite", 8999, 12900, 3.7, 52, 187),
    Product("audiophile.test", "Ember ANC", 21249, 25900, 4.4, 45, 268),
]
DEPARTMENTS = ["Audio", "Computing", "Phones", "Cameras", "Gaming", "Home", "Garden", "Toys", "Sport", "Outlet"]
OPINIONS = [
    "I wear them on the train every day and the rumble simply goes away.",
    "The pads get warm after an hour or two, which is a shame in summer.",
    "Pairing with my laptop took three tries, but it has been solid since.",
    "Bass is a little heavy out of the box, though the app can tame it.",
    "They came a day early, well packed, with a case that is too big for my bag.",
    "Calls are clear indoors. In the wind nobody can hear a word that I say.",
]
STYLE = """
body { font: 15px/1.4 sans-serif; margin: 0 } #page { max-width: 1100px; margin: auto }
.top, .menu, .tabs, .related { display: flex; gap: 16px; padding: 8px; list-style: none } .related { overflow-x: auto }
.related > div { flex: 0 0 180px } .menu ul { display: none; position: absolute } .menu li:hover ul { display: block }
.offscreen { position: absolute; left: 0; bottom: -1px; z-index: -1; opacity: 0 }
.price { position: relative; font-size: 28px } .symbol, .fraction { position: relative; top: -.75em; font-size: 13px }
.decimal { position: absolute; opacity: 0 } .was { text-decoration: line-through; color: #666 }
.stars { display: inline-block; width: 80px; height: 16px; background: linear-gradient(90deg, orange 80%, #ddd 0) }
#consent { position: fixed; inset: auto 0 0; padding: 16px; background: #222; color: white }
"""
SWITCH_TABS = """for (const tab of document.querySelectorAll("[role=tab]")) tab.onclick = () => {
  for (const other of document.querySelectorAll("[role=tab]")) {
    other.ariaSelected = other === tab;
    document.getElementById(other.getAttribute("aria-controls")).hidden = other !== tab;
  }
}"""


def _price(cents):
    whole, fraction = divmod(cents, 100)
    return (
        f"<span class=price><span class=offscreen>${whole}.{fraction:02}</span><span aria-hidden=true>"
        f"<span class=symbol>$</span><span class=whole>{whole}<span class=decimal>.</span></span>"
        f"<span class=fraction>{fraction:02}</span></span></span>"
    )


def _stars(stars):
    return f'<span class=stars role=img aria-label="{stars} out of 5 stars"></span>'


def _specifications(product):
    rows = {"Driver": "40 mm", "Battery life": f"{product.battery_hours} hours", "Weight": f"{product.grams} g"}
    table = f"<table>{''.join(f'<tr><th>{name}<td>{value}' for name, value in rows.items())}</table>"
    if product.shop == "megamart.test":
        return f"<details><summary>Specifications</summary>{table}</details>"
    if product.shop == "hifi-direct.test":
        return f"""<div class=tabs role=tablist><button role=tab aria-selected=true aria-controls=box>In the box</button>
<button role=tab aria-selected=false aria-controls=specs>Specifications</button></div>
<div role=tabpanel id=box>A case and a cable.</div><div role=tabpanel id=specs hidden>{table}</div>
<script>{SWITCH_TABS}</script>"""
    return f"<h2>Specifications</h2>{table}"


def product_page(product):
    """No two visits give the same page: the shop shuffles what it recommends, and counts who is looking."""
    tracking = f"?ref=pd_sim&pf_rd_r={random.getrandbits(96):X}&pd_rd_w={random.getrandbits(200):x}&psc=1"
    menu = "".join(
        f"<li><a href=/c/{name}{tracking}>{name}</a><ul><li><a href=/c/{name}/new>New in {name}</a></ul>"
        for name in DEPARTMENTS
    )
    related = "".join(
        f"<div><a href='/dp/B0{number:06}{tracking}'>Travel case {number}</a><br>{_price(999 + number)}</div>"
        for number in random.sample(range(900), 24)
    )
    reviews = "".join(
        f"<div class=review><a href='/profile/{number}{tracking}'>Customer {number}</a> {_stars(number % 5 + 1)}"
        f"<p>{' '.join(random.Random(number).sample(OPINIONS, 4))}</p><button>Helpful</button></div>"
        for number in range(40)
    )
    return f"""<!doctype html><title>{product.name} wireless headphones | {product.shop}</title><style>{STYLE}</style>
<header><div class=top><a href=/>{product.shop}</a><form action=/s><input name=k placeholder=Search></form>
<a href=/basket>Basket</a></div><nav><ul class=menu>{menu}</ul></nav></header>
<div id=page><h1>{product.name} wireless headphones</h1><p>{_stars(product.stars)} <a href=#reviews>1,284 ratings</a>
<div><span class=was>${product.was / 100:.2f}</span> {_price(product.cents)}</div>
<p>In stock. {random.randrange(2, 900)} people are looking at this now.
<form method=post action=/basket><button>Add to basket</button></form>
<h2>Customers also bought</h2><div class=related>{related}</div>
<h2 id=reviews>Reviews</h2>{reviews}{_specifications(product)}</div>
<footer><a href=/terms>Terms</a> <a href=/privacy>Privacy</a></footer>
<div id=consent>We use cookies. <button onclick=consent.remove()>Accept all</button></div>"""


def sell(web, product):
    """Returns the address of the product's page, which follows later changes to `product`."""
    return web.add(f"/dp/{product.name.replace(' ', '-')}", lambda _hit: product_page(product), product.shop)
