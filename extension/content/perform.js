// Carries out the host's moves, checking each target at the last moment.

/** @param {Element} element @param {string} wanted */
function chooseOption(element, wanted) {
  if (!(element instanceof HTMLSelectElement))
    throw new PageError(`"${nameOf(element)}" has no options. Click it instead.`);
  const options = [...element.options];
  const option = options.find(({ label, value }) => [label, value].map(comparable).includes(comparable(wanted)));
  if (!option)
    throw new PageError(`There is no option "${wanted}". Options: ${options.map(({ label }) => label).join(", ")}`);
  option.selected = true;
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
}

/** @type {Record<Wire.Move["kind"], (element: Element, text: string) => unknown>} */
const MOVES = {
  click: (element) => click(element),
  type: (element, text) => typeInto(element, text),
  select: chooseOption,
  key: (element, key) => pressKey(element, key),
  fill(element, text) {
    if (element instanceof HTMLSelectElement) chooseOption(element, text);
    else if (isChecked(element) === null) typeInto(element, text);
    else if (isChecked(element) !== /^(true|yes|on|checked|1)$/i.test(text)) click(element);
  },
  scroll(_element, direction) {
    scrollBy({ top: innerHeight * (direction === "up" ? -0.9 : 0.9), behavior: "instant" });
    return nextFrame();
  },
};

answer("Perform", ({ moves, ...details }) =>
  asAction(details, async () => {
    /** @type {Element[]} */
    const filled = [];
    for (const { kind, target, text } of moves) {
      const element = target ? elementFor(target.ref) : (focusedElement() ?? document.body);
      await MOVES[kind](element, text);
      if (kind !== "click" && isField(element) && isChecked(element) === null) filled.push(element);
    }
    return () => filled.map((field) => `"${nameOf(field)}" now holds ${JSON.stringify(heldValue(field))}.`);
  }),
);
