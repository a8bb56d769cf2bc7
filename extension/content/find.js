// From a target, which is a ref or a label, to elements.

const MAX_CANDIDATES = 8;
const NO_MATCH = 99;

/** @param {string} text */
function comparable(text) {
  return squeeze(text)
    .toLowerCase()
    .replace(/[\s:：*]+$/, "");
}

/** @param {Element} element @param {Wire.FindElements["purpose"]} purpose */
function suits(element, purpose) {
  if (purpose === "click" || purpose === "any") return true;
  return purpose === "type"
    ? isField(element) && isChecked(element) === null
    : isField(element) || isChecked(element) !== null;
}

/** Lower is better: exact before partial, and controls before plain text. @param {Element} element @param {string} wanted @param {boolean} control */
function rankOf(element, wanted, control) {
  const names = [nameOf(element), element.getAttribute("placeholder") ?? ""].map(comparable);
  if (names.includes(wanted)) return control ? 0 : 1;
  return names.some((name) => name.includes(wanted)) ? (control ? 2 : 3) : NO_MATCH;
}

/** @param {Wire.FindElements} request @param {Element[]} frames */
function elementsLabelled({ target, purpose, near }, frames) {
  const wanted = comparable(target);
  const form = near && formOf(elementFor(near));
  let best = NO_MATCH;
  /** @type {Element[]} */
  let found = [];
  const visit = (/** @type {Node} */ node) => {
    if (!(node instanceof Element) || /^(script|style|head)$/.test(node.localName)) return;
    if (isFrame(node) && isRendered(node)) frames.push(node);
    const control = roleOf(node) !== "";
    const mentions = () =>
      [...node.childNodes].some((child) => child instanceof Text && comparable(child.data).includes(wanted));
    if ((control || mentions()) && suits(node, purpose) && isRendered(node)) {
      const own = rankOf(node, wanted, control);
      const rank = own === NO_MATCH ? own : own * 2 + (form && formOf(node) === form ? 0 : 1);
      if (rank < best) [best, found] = [rank, []];
      if (rank === best && rank !== NO_MATCH) found.push(node);
    }
    eachChild(node, visit);
  };
  visit(document.querySelector(":modal") ?? document.documentElement);
  return {
    rank: best,
    found: found.filter((outer) => !found.some((inner) => inner !== outer && outer.contains(inner))),
  };
}

answer("FindElements", (request) => {
  hearListeners(document);
  /** @type {Element[]} */
  const frames = [];
  const direct = request.target ? /^(f\d+)?e\d+$/.test(request.target) && elementFor(request.target) : focusedElement();
  const { rank, found } = direct ? { rank: 0, found: [direct] } : elementsLabelled(request, frames);
  return {
    rank,
    elements: found.slice(0, MAX_CANDIDATES).map(factsOf),
    total: found.length,
    title: document.title,
    shimmed: askShim("pending") !== undefined,
    frames: frames.map(frameKey),
  };
});
