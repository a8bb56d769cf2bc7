"""Solvers for tasks that are done by clicking."""

import asyncio
import re
import time

from benchmarks.miniwob.player import Player, controls_in, solves

PATIENCE = 40


@solves("click-test")
async def only_button(p: Player) -> None:
    await p.click(p.all("button")[0].ref)


@solves("click-test-2 click-test-transfer click-button-sequence")
async def named_buttons(p: Player) -> None:
    await p.click(*re.findall(r"lick button (\w+)", p.page))


@solves("button-delay")
async def button_delay(p: Player) -> None:
    started = time.monotonic()
    await p.click("ONE")
    await asyncio.sleep(int(p.word(r"wait (\d+)")) - (time.monotonic() - started) / 2)
    await p.click("TWO")


@solves("click-button unicode-test click-link click-dialog-2")
async def quoted_control(p: Player) -> None:
    name = p.word(r'(?:the|link|labeled) "(.+?)"')
    await p.click(p.ref("Close" if name == "x" else name))


@solves("click-dialog")
async def close_dialog(p: Player) -> None:
    await p.click("Close")


@solves("click-tab")
async def click_tab(p: Player) -> None:
    await p.click(p.word(r"on (Tab #\d)"))


@solves("click-tab-2 click-tab-2-easy click-tab-2-medium click-tab-2-hard")
@solves("click-collapsible-2 click-collapsible-2-nodelay")
async def link_in_a_section(p: Player) -> None:
    name = p.word(r'"(.+?)"')
    for tab in p.all("tab"):
        if p.all("clickable", name):
            break
        await p.click(tab.ref)
        await p.look()
    await p.click(p.ref(name, "clickable"))


@solves("click-collapsible click-collapsible-nodelay")
async def expand(p: Player) -> None:
    await p.click(p.all("tab")[0].ref, p.ref("Submit", "button"))


@solves("click-menu")
async def menu(p: Player) -> None:
    *parents, last = p.word(r"Select (.+)").split(">")
    for name in parents:
        await p.do("click", target=f'menuitem "{name.strip()}"', how="hover")
    await p.click(f'menuitem "{last.strip()}"')


@solves("click-menu-2")
async def menu_with_icons(p: Player) -> None:
    name = p.word(r'labeled "(.+?)"')
    await p.click("Menu")
    if name not in ("Save", "Zoom In", "Zoom Out"):
        await p.do("click", target="Playback", how="hover")
    await p.click(f'menuitem "{name}"')


@solves("click-pie click-pie-nodelay")
async def pie_menu(p: Player) -> None:
    name = p.word(r'"(.+?)"')
    await p.click('"+"')
    for _ in range(PATIENCE):
        if f'"{name}"]' in await p.look() and "Error" not in await p.click(p.all(name=name)[-1].ref):
            return


@solves("click-widget")
async def widget(p: Player) -> None:
    kind = p.word(r'"(\w+)" widget')
    boxes = p.all("textbox" if kind.startswith("text") else kind)
    for box in boxes:
        # Only a textarea keeps a line break.
        tall = box.role == "textbox" and 'holds "a\\nb"' in await p.do("type_text", target=box.ref, text="a\nb")
        if tall == (kind == "textarea"):
            await p.click(box.ref)
            return


@solves("focus-text focus-text-2")
async def focus(p: Player) -> None:
    await p.click(p.all("textbox")[int(p.word(r"into the (\d?)") or 1) - 1].ref)


@solves("ascending-numbers")
async def ascending(p: Player) -> None:
    await p.click(p.ref("1"))
    # The other numbers turn into blanks, in the order in which they were listed.
    numbers = [it.name for it in p.all("clickable") if it.name != "1"]
    await p.look()
    await p.click(*(ref for _, ref in sorted(zip(numbers, [it.ref for it in p.all("clickable")], strict=True))))


@solves("grid-coordinate")
async def grid(p: Player) -> None:
    await p.click(p.ref(p.word(r"(\(.+?\))")))


@solves("find-greatest")
async def greatest(p: Player) -> None:
    cards = [card for card in p.all("clickable") if card.name.isdigit()]
    await p.click(max(cards, key=lambda card: int(card.name)).ref, "Submit")


@solves("odd-or-even")
async def odd_or_even(p: Player) -> None:
    numbers = re.findall(r"^-?\d+$", p.page, re.MULTILINE)
    for number, odd, even in zip(numbers, p.all(name="Odd"), p.all(name="Even"), strict=True):
        await p.click((odd if int(number) % 2 else even).ref)
    await p.click("Submit")


@solves("identify-shape")
async def identify(p: Player) -> None:
    name = p.all("clickable")[0].name
    shapes = {"rect": "Rectangle", "circle": "Circle", "polygon": "Triangle"}
    await p.click(shapes.get(name.split()[-1], "Number" if name.isdigit() else "Letter"))


@solves("generate-number")
async def generate(p: Player) -> None:
    wanted = p.page.split("\n")[0]
    limit = int([*re.findall(r"\d+", wanted), 0][0])
    for _ in range(PATIENCE * 2):
        if shown := re.search(r"^(?:\+ )?(\d+)$", await p.click("Generate"), re.MULTILINE):
            number = int(shown[1])
            fits = {"less": number < limit, "greater": number > limit, "odd": number % 2, "even": number % 2 == 0}
            if any(fit for word, fit in fits.items() if word in wanted):
                break
    await p.click("Submit")


@solves("navigate-tree")
async def tree(p: Player) -> None:
    name, opened = p.word(r'named "(.+?)"'), set()
    while not p.all(name=name):
        handle = next(it.ref for it in p.all(name="hitarea") if it.ref not in opened)
        opened.add(handle)
        await p.click(handle)
        await p.look()
    await p.click(p.ref(name))


@solves("phone-book")
async def phone_book(p: Player) -> None:
    name, detail = p.read(r"Find (.+) in the contact .* their (\w+)")
    for _ in range(PATIENCE):
        if f"## {name}\n" in p.page:
            break
        await p.click('">"')
        await p.look()
    await p.click(p.word(rf"{detail.title()}: \[(e\d+)"))


@solves("search-engine")
async def search(p: Player) -> None:
    text, place = p.read(r'enter "(.+?)".* the (\d+)')
    await p.fill({p.all("textbox")[0].ref: text}, "Search")
    page, row = divmod(int(place) - 1, 3)
    if page:
        await p.click(f'link "{page + 1}"')
    await p.look()
    await p.click(p.all("link")[row].ref)


@solves("social-media social-media-all social-media-some")
async def social_media(p: Player) -> None:
    request = p.page.split("\n")[0]
    user, action = p.word(r"(@\w+)"), p.word(r'"(.+?)"')
    posts = [controls_in(post) for post in re.split(r"\n(?=\w+ @)", p.page)[1:] if post.split()[1] == user]
    count = re.search(r"on (\d+) post", request)
    for post in posts[: int(count[1]) if count else None if "Submit" in request else 1]:
        buttons = {control.name: control.ref for control in reversed(post)}
        if action.lower() in buttons:
            await p.click(buttons[action.lower()])
        else:
            offered = controls_in(await p.click(buttons["more"]))
            await p.click(next(it.ref for it in offered if it.name.startswith(action)))
    if "Submit" in request:
        await p.click('button "Submit"')


@solves("buy-ticket")
async def ticket(p: Player) -> None:
    await book_best(p, p.page.split("\n")[0])


async def book_best(p: Player, wish: str) -> None:
    minutes = [int(hours) * 60 + int(rest) for hours, rest in re.findall(r"(\d+)h (\d+)m", p.page)]
    buttons = [button for button in p.all("button") if "$" in button.name]
    prices = [int(button.name.split("$")[1]) for button in buttons]
    values = minutes if re.search("shortest|longest", wish) else prices
    best = max(values) if re.search("longest|expensive", wish) else min(values)
    await p.click(buttons[values.index(best)].ref)


@solves("stock-market")
async def stock(p: Player) -> None:
    limit = float(p.word(r"than \$([\d.]+\d)"))
    while not p.is_over():
        price = re.search(r"price:\s*\$([\d.]+)", await p.look())
        if price and float(price[1]) <= limit:
            await p.click(p.ref("Buy"))
            return


@solves("order-food")
async def order_food(p: Player) -> None:
    request, menu_text = p.page.split("\n", 1)
    dishes = re.findall(r'([^\]\n]+)\s*\[e\d+ clickable "-"\].*?\[(e\d+) clickable "\+"\]', menu_text)
    if kind := re.search(r"Order (\d+) items that are (.+)", request):
        await p.click(*[next(plus for dish, plus in dishes if f"image: {kind[2]}" in dish)] * int(kind[1]))
    else:
        for name in request.split(": ")[1].split(", "):
            await p.click(next(plus for dish, plus in dishes if name in dish))
    await p.click(p.all("button")[-1].ref)


@solves("hot-cold")
async def hot_cold(p: Player) -> None:
    area = p.ref("touch-area")
    width, height = map(int, re.findall(r"(\d+) by (\d+)", await p.do("click", target=area, at=[999, 999]))[0])
    spots = [(x, y) for x in range(2, width, 3) for y in range(2, height, 3)]
    # Each word stands for a ring around the spot.
    rings = {"ICE COLD": (40, 999), "COLD": (10, 41), "WARM": (5, 11), "HOT": (0, 6)}
    word = "ICE COLD"
    while spots and word != "HOT":
        x, y = spots[len(spots) * 2 // 5]
        seen = await p.do("click", target=area, at=[x, y], how="hover")
        word = [*re.findall(r"^\+ .*?(ICE COLD|COLD|WARM|HOT)", seen, re.MULTILINE), word][0]
        near, far = rings[word]
        spots = [
            (a, b) for a, b in spots if (a, b) != (x, y) and near - 1 <= ((a - x) ** 2 + (b - y) ** 2) ** 0.5 <= far
        ]
    await p.do("click", target=area, at=[x, y])


@solves("email-inbox email-inbox-noscroll email-inbox-delete email-inbox-important email-inbox-reply")
@solves("email-inbox-star-reply email-inbox-forward email-inbox-forward-nl email-inbox-forward-nl-turk")
@solves("email-inbox-nl-turk")
async def email(p: Player) -> None:
    request = p.page.split("\n")[0]
    quote = re.search(r'"(.+)"', request)
    words = re.sub(r'".+"', "", request)
    senders = {name: ref for ref, name in reversed(re.findall(r"\[(e\d+) clickable\]\s+([\w-]+)", p.page))}
    named = [name for name in re.findall(r"[A-Z][\w-]+", words) if name in senders]
    marked = [name for name in named if re.search(rf"(from|by) {name}|{name}('s| sent| wrote| e-?mail)", words)]
    sender = (marked or named)[0]
    row = controls_in(p.page[p.page.index(f"[{senders[sender]} ") :])
    if not quote and (icon := re.search(r"(?i)(delet|trash|remov|rid of|erase)|\bstar|important", words)):
        await p.click(next(it.ref for it in row if it.name == ("trash" if icon[1] else "star")))
        return
    await p.click(senders[sender], "Reply" if quote else "Forward")
    others = [name for name in re.findall(r"[A-Z][\w-]+", words) if name not in (sender, "I")]
    await p.look()
    send = next(it.ref for it in p.all("clickable") if "send" in it.name)
    await p.fill({p.all("textbox")[0].ref: quote[1] if quote else others[-1]}, send)
