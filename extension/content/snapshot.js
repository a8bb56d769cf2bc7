// The page as text, in reading order, from one pass.

const SMALL_PAGE_ELEMENTS = 400;

/** @param {Element} element @param {string} role */
function describeControl(element, role) {
  const name = nameOf(element);
  const ref = refFor(element, role, name);
  if (role === "link") return `[${ref} ${name}]`;
  const checked = isChecked(element);
  const value = checked === null && isField(element) && heldValue(element);
  const states = [
    value && `=${JSON.stringify(value)}`,
    checked && "checked",
    isDisabled(element) && "disabled",
    element instanceof HTMLSelectElement && `options: ${[...element.options].map((option) => option.label).join("|")}`,
  ];
  return `[${[ref, role, JSON.stringify(name), ...states.filter(Boolean)].join(" ")}]`;
}

answer("TakeSnapshot", ({ scope, markdown }) => {
  hearListeners(document);
  const whole =
    scope === "page" || (scope === "auto" && document.getElementsByTagName("*").length <= SMALL_PAGE_ELEMENTS);
  /** @type {Wire.ChildFrame[]} */
  const frames = [];
  let text = "";
  const visit = (/** @type {Node} */ node) => {
    if (node instanceof Text) text += node.data.replace(/[\s\0]+/g, " ");
    if (!(node instanceof Element)) return;
    const { display, visibility, opacity } = getComputedStyle(node);
    if (display === "none" || visibility !== "visible" || opacity === "0") return;
    const box = whole ? null : node.getBoundingClientRect();
    if (box?.height && (box.bottom < 0 || box.top > innerHeight) && !nearest(node, (at) => at.localName === "form"))
      return;
    const role = markdown ? "" : roleOf(node);
    const edge = display === "table-cell" ? " | " : display.startsWith("inline") && node.localName !== "br" ? "" : "\n";
    if (edge === "\n") text += edge;
    if (isFrame(node)) {
      frames.push({ key: frameKey(node), name: nameOf(node) });
      text += `\n\0${frameKey(node)}\n`;
    } else if (role && !(role === "clickable" && node.childElementCount > 2))
      text += ` ${describeControl(node, role)} `;
    else if (!isNativeField(node)) {
      if (/^h[1-6]$/.test(node.localName)) text += `${"#".repeat(Number(node.localName[1]))} `;
      eachChild(node, visit);
    }
    text += edge;
  };
  visit(document.querySelector(":modal") ?? document.documentElement);
  const lines = text.split("\n").map(squeeze).filter(Boolean);
  return { title: document.title, url: location.href, text: lines.join("\n"), frames, whole };
});
