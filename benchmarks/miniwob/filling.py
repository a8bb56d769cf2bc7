"""Solvers for tasks that are done by typing, choosing and dragging."""

import calendar
import re
from datetime import datetime

from benchmarks.miniwob.clicking import book_best
from benchmarks.miniwob.player import Player, controls_in, solves

COLOURS = {
    "red": "FF0000",
    "lime": "00FF00",
    "blue": "0000FF",
    "yellow": "FFFF00",
    "cyan": "00FFFF",
    "aqua": "00FFFF",
    "magenta": "FF00FF",
    "black": "000000",
    "white": "FFFFFF",
    "grey": "808080",
    "gray": "808080",
    "green": "008000",
    "olive": "808000",
    "purple": "800080",
    "orange": "FFA500",
    "pink": "FFC0CB",
    "silver": "C0C0C0",
    "maroon": "800000",
    "navy": "000080",
    "teal": "008080",
    "gold": "FFD700",
}
WAYS = {"left": [-20, 0], "right": [20, 0], "up": [0, -20], "down": [0, 20]}


@solves("enter-text enter-text-dynamic enter-text-2")
async def enter_text(p: Player) -> None:
    text = p.word(r'(?:Enter|Type) "(.+?)"')
    await p.answer(text.upper() if "upper" in p.page else text.lower() if "lower" in p.page else text)


@solves("enter-password")
async def password(p: Player) -> None:
    await p.fill(dict.fromkeys(["Password", "Verify password"], p.word(r'"(.+?)"')))


@solves("login-user login-user-popup")
async def login(p: Player) -> None:
    for label, text in zip(["Username", "Password"], p.read(r'"(.+?)".*?"(.+?)"'), strict=True):
        if '"Cancel"' in await p.do("type_text", target=label, text=text):
            await p.click("Cancel")
            await p.do("type_text", target=label, text=text)
    await p.click(p.all("button")[0].ref)


@solves("enter-date")
async def enter_date(p: Player) -> None:
    month, day, year = p.read(r"(\d+)/(\d+)/(\d+)")
    await p.fill({p.all("date")[0].ref: f"{year}-{month}-{day}"})


@solves("enter-time")
async def enter_time(p: Player) -> None:
    moment = datetime.strptime(" ".join(p.read(r"(\d+:\d+).([AP]M)")), "%I:%M %p")
    await p.fill({p.all("time")[0].ref: f"{moment:%H:%M}"})


async def pick_date(p: Player, field: str) -> None:
    month, day, year = map(int, p.read(r"(\d+)/(\d+)/(\d+)"))
    await p.click(field)
    await p.look()
    name, shown_year = p.read(rf"({'|'.join(calendar.month_name[1:])})\s(\d+)")
    ahead = (year - int(shown_year)) * 12 + month - list(calendar.month_name).index(name)
    await p.click(*["Next" if ahead > 0 else "Prev"] * abs(ahead), f'link "{day}"')


@solves("choose-date choose-date-easy choose-date-medium choose-date-nodelay")
async def choose_date(p: Player) -> None:
    await pick_date(p, p.all("textbox")[0].ref)
    await p.click("Submit")


@solves("book-flight book-flight-nodelay")
async def book_flight(p: Player) -> None:
    wish, *places = p.read(r"Book the (\w+) .* from: (.+) to: (.+) on ")
    for field, place in zip(p.all("textbox"), places, strict=False):
        await take_suggestion(p, field.ref, place, rf"\({place}\)" if place.isupper() else rf"^{re.escape(place)} \(")
    await pick_date(p, "Departure Date")
    await p.click("Search")
    await p.look()
    await book_best(p, wish)


async def take_suggestion(p: Player, field: str, text: str, pattern: str) -> None:
    await p.do("type_text", target=field, text=text)
    lines = (await p.look()).split("\n")[1:]
    offered = [name for line in lines if field not in line for name in [it.name for it in controls_in(line)] or [line]]
    await p.click('"' + next(name for name in offered if re.search(pattern, name)) + '"')


@solves("use-autocomplete use-autocomplete-nodelay")
async def autocomplete(p: Player) -> None:
    start, end = p.read(r'starts with "(.+?)"(?: and ends with "(.+?)")?')
    await take_suggestion(p, p.all("textbox")[0].ref, start, f"^{re.escape(start)}.*(?<={re.escape(end or '')})$")
    await p.click("Submit")


@solves("click-checkboxes click-checkboxes-large click-checkboxes-transfer click-option")
async def boxes(p: Player) -> None:
    names = p.word(r"Select (.+) and click").split(", ")
    await p.fill({box.ref: True for box in p.all() if box.name in names and box.role != "button"})


@solves("choose-list click-scroll-list")
async def choose(p: Player) -> None:
    names = p.word(r"Select (.+) from the")
    await p.fill({p.all("select")[0].ref: names.split(", ") if "scroll" in p.page else names}, p.all("button")[0].ref)


@solves("copy-paste copy-paste-2")
async def copy(p: Player) -> None:
    texts = [box.value for box in p.all("textbox") if box.value]
    empty = next(box for box in p.all("textbox") if not box.value)
    await p.fill({empty.ref: texts[int(p.word(r"(?:from|in) the (\d?)") or 1) - 1]})


@solves("scroll-text")
async def scroll_text(p: Player) -> None:
    await p.answer(p.all("textbox")[0].value.split()[0 if "first word" in p.page else -1].strip(".,"))


@solves("scroll-text-2")
async def scroll_area(p: Player) -> None:
    await p.do("scroll", target=p.all("textbox")[0].ref, direction=p.word(r"to the (top|bottom)"))
    await p.click(p.ref("Submit"))


@solves("sign-agreement")
async def agreement(p: Player) -> None:
    if "Click the cancel" in p.page:
        await p.click(p.ref("Cancel"))
        return
    name, button = p.read(r'name "(.+?)" then press "(\w+)"')
    await p.do("scroll", target=p.all("textbox")[0].ref, direction="bottom")
    await p.fill({p.all("textbox")[1].ref: name}, p.ref(button))


def prose(p: Player) -> str:
    """The text under the instruction, which may be there as the field's name."""
    lines = [line.split("[")[0] for line in p.page.split("\n")[1:]]
    return " ".join(lines).strip() or p.all("textbox")[0].name


@solves("find-word")
async def find_word(p: Player) -> None:
    place = p.word(r"Find the (\d+|last)")
    await p.answer(prose(p).split()[-1 if place == "last" else int(place) - 1].strip(".,"))


@solves("text-transform")
async def transform(p: Player) -> None:
    await p.answer(prose(p).replace(" ", ""))


@solves("simple-arithmetic")
async def arithmetic(p: Player) -> None:
    first, sign, second = p.read(r"(-?\d+) ([-+x]) (-?\d+) =")
    a, b = int(first), int(second)
    await p.answer({"+": a + b, "-": a - b, "x": a * b}[sign])


@solves("simple-algebra")
async def algebra(p: Player) -> None:
    first, sign, second, total = p.read(r"(x|-?\d+) ([-+]) (x|-?\d+) = (-?\d+)")
    known, result = int(second if first == "x" else first), int(total)
    await p.answer(result - known if sign == "+" else result + known if first == "x" else known - result)


@solves("guess-number")
async def guess(p: Player) -> None:
    low, high = 0, 9
    while low <= high and not p.is_over():
        await p.answer(middle := (low + high) // 2)
        low, high = (middle + 1, high) if "higher" in await p.look() else (low, middle - 1)


@solves("read-table read-table-2")
async def read_table(p: Player) -> None:
    table = dict(re.findall(r"^(.+) \| (.+)$", p.page, re.MULTILINE))
    asked = re.search(r"value of (.+) into", p.page)
    await p.fill({box.ref: table[asked[1] if asked else box.name.rstrip(":")] for box in p.all("textbox")})


@solves("multi-layouts multi-orderings")
async def movie_search(p: Player) -> None:
    values = dict(
        zip(["genre", "director", "year"], p.read(r"for (.+) movies directed by (.+) from year (\d+)"), strict=True)
    )
    kinds = {"genre": "genre", "director": "director", "year": "year|date"}
    labels = {box.ref: box.name or p.word(rf"\[{box.ref} .*?\] \((.+?)\)") for box in p.all("textbox")}
    fields = {ref: values[kind] for ref in labels for kind in kinds if re.search(kinds[kind], labels[ref].lower())}
    await p.fill(fields, p.all()[-1].ref)


@solves("use-spinner")
async def spinner(p: Player) -> None:
    goal = int(p.word(r"Select (-?\d+)"))
    await p.click(*[p.all("button")[goal < 0].ref] * abs(goal), "Submit")


@solves("use-colorwheel")
async def colour(p: Player) -> None:
    await p.answer(COLOURS[p.word(r"Select (\w+)")])


@solves("use-slider use-slider-2 form-sequence")
async def sliders(p: Player) -> None:
    goals = [int(number) for number in p.word(r"(?:Select |combination \[)([-\d,]+)").split(",")]
    for handle, goal in zip(p.all(name="ui-slider-handle"), goals, strict=True):
        gap = goal - int(p.word(rf'(?s)\[{handle.ref} [^\]]*\].*?[\s"](-?\d+)\b'))
        if gap:
            await p.do("press_key", target=handle.ref, key="Right" if gap > 0 else "Left", times=abs(gap))
    if box := re.search(r"the (\d)\w+ checkbox", p.page):
        await p.look()
        await p.click(p.all("checkbox")[int(box[1]) - 1].ref)
    await p.click("Submit")


@solves("form-sequence-2")
async def radio_and_number(p: Player) -> None:
    radio, number, box = p.read(r'the (\d)\w+ radio.*number "(.+?)" into the (\d)')
    await p.fill({p.all("radio")[int(radio) - 1].ref: True, p.all("textbox")[int(box) - 1].ref: number})


@solves("form-sequence-3")
async def dropdown(p: Player) -> None:
    option, button = p.read(r'Choose (.+) from.*"(.+?)"')
    await p.do("select", target=p.all()[0].ref, option=option)
    await p.click(p.ref(button, "button"))


@solves("terminal")
async def terminal(p: Player) -> None:
    extension = re.search(r"extension (\.[\w.]*\w)", p.page)

    async def enter(command: str) -> None:
        for key in [*command, "Enter"]:
            await p.do("press_key", key=key)

    await p.click(p.all("clickable")[0].ref)
    await enter("ls")
    await p.look()
    files = p.word(r"(?s)\$ ls\s(.*?)user\$").split()
    await enter("rm " + next(name for name in files if (name.endswith(extension[1]) if extension else "." not in name)))


@solves("drag-box")
async def drag_box(p: Player) -> None:
    await p.do("drag", target=p.ref("s"), to=p.ref("L"))
    await p.click("Submit")


@solves("drag-circle drag-single-shape")
async def drag_shape(p: Player) -> None:
    await p.do("drag", target=p.all()[-2].ref, by=WAYS[p.word(r"(left|right|up|down)")])
    await p.click("Submit")


@solves("drag-shapes-2")
async def sort_shapes(p: Player) -> None:
    wanted = p.word(r"Drag all (\w+)")
    wanted = {"rectangles": "rect", "circles": "circle", "triangles": "polygon"}.get(wanted, wanted)
    for shape in p.all("clickable"):
        side = -40 if wanted in shape.name.split() else 40
        await p.do("drag", target=shape.ref, to=p.all("canvas")[0].ref, by=[side, -50])
    await p.click("Submit")


def listed(p: Player) -> list[str]:
    return [line for line in p.page.split("\n")[1:] if "[" not in line]


async def move_item(p: Player, items: list[str], start: int, end: int) -> None:
    names = [f'"{items[index]}" #{items[: index + 1].count(items[index])}' for index in (start, end)]
    await p.do("drag", target=names[0], to=names[1], by=[4, 4] if end > start else [-4, -4])


@solves("drag-items drag-items-grid")
async def drag_items(p: Player) -> None:
    name, where = p.read(r"Drag (.+?) ((?:to|up|down|left|right) .+)")
    items = listed(p)
    start, width = items.index(name), 3 if len(items) == 9 else 1
    row, column = divmod(start, width)
    if place := re.search(r"(\d)\w\w position", where):
        row = int(place[1]) - 1
    elif "by one" in where:
        row += ("down" in where) - ("up" in where)
        column += ("right" in where) - ("left" in where)
    else:
        row = 0 if "top" in where else len(items) // width - 1 if "bottom" in where else 1
        column = 0 if "left" in where or width == 1 else 2 if "right" in where else 1
    await move_item(p, items, start, row * width + column)


@solves("drag-sort-numbers")
async def sort_numbers(p: Player) -> None:
    for place, number in enumerate(sorted(listed(p), key=int)):
        if (start := listed(p).index(number, place)) != place:
            await move_item(p, listed(p), start, place)
            await p.look()
    await p.click("Submit")
