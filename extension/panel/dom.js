// Building nodes. Text always stays text: nothing here parses HTML.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Array<Leaf | Leaf[]>} Child */

/**
 * Props are the element's properties (`onclick`, `value`, `disabled`), or else attributes (`class`, `for`, `aria-*`).
 * Children may be nested in arrays. `false`, `null` and `undefined` are left out.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Record<string, unknown> | null} [props] @param {Child[]} children
 */
export function h(tag, props, ...children) {
  const element = document.createElement(tag);
  // Children first, because a select takes its value only once it has options.
  if (children.length) fill(element, ...children);
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value === undefined || value === null) continue;
    if (!(name in element && Reflect.set(element, name, value))) element.setAttribute(name, String(value));
  }
  return element;
}

/** Replaces an element's children, which are given as to `h`. @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  const kept = children.flat(3).filter((child) => child !== false && child !== null && child !== undefined);
  element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
}

/** Loads a part's own CSS, as in `stylesheet(import.meta.resolve("./mine.css"))`. @param {string} href */
export function stylesheet(href) {
  return new Promise((done) =>
    document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })),
  );
}

let lastId = 0;

export function uniqueId() {
  return `pie-${++lastId}`;
}
