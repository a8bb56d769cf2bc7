// Clicking, as a person's mouse would.

/** The point to press. Throws if the element cannot be reached there. @param {Element} element */
function aimAt(element) {
  const name = nameOf(element);
  if (!isRendered(element)) throw new PageError(`"${name}" is hidden now. Take a snapshot to see the page.`);
  if (isDisabled(element)) throw new PageError(`"${name}" is disabled.`);
  let hit = null;
  for (const scroll of [false, true]) {
    if (scroll) element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    hit = elementAt(x, y);
    const reaches = (/** @type {Element} */ at) =>
      at === element || /** @type {HTMLLabelElement} */ (at).control === element;
    if (nearest(hit, reaches)) return { x, y };
  }
  const cover = nearest(hit, (at) => nameOf(at));
  throw new PageError(
    `"${name}" is covered by "${cover ? nameOf(cover).slice(0, 80) : "something"}". Deal with that first.`,
  );
}

/** @param {Element} element */
function click(element) {
  const { x, y } = aimAt(element);
  const init = { bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y, view: window, detail: 1 };
  /** @param {string} type @param {number} buttons */
  const fire = (type, buttons) => {
    const Kind = type.startsWith("mouse") ? MouseEvent : PointerEvent;
    return element.dispatchEvent(
      new Kind(type, { ...init, buttons, pointerId: 1, pointerType: "mouse", isPrimary: true }),
    );
  };
  for (const type of ["pointerover", "mouseover", "pointermove", "mousemove"]) fire(type, 0);
  fire("pointerdown", 1);
  if (fire("mousedown", 1)) /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  for (const type of ["pointerup", "mouseup", "click"]) fire(type, 0);
}
