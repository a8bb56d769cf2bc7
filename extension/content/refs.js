// Refs: short names for elements, which last only while the role and the name do.

/** @typedef {{ref: string, element: WeakRef<Element>, role: string, name: string}} RefEntry */
/** @type {Map<string, RefEntry>} */
const entriesByRef = new Map();
/** @type {WeakMap<Element, RefEntry>} */
const entriesByElement = new WeakMap();
const collectedRefs = new FinalizationRegistry((/** @type {string} */ ref) => entriesByRef.delete(ref));

/** @param {Element} element @param {string} role @param {string} name */
function refFor(element, role, name) {
  const known = entriesByElement.get(element);
  if (known?.role === role && known.name === name) return known.ref;
  if (known) entriesByRef.delete(known.ref);
  const entry = { ref: `${numbering.prefix}e${numbering.next++}`, element: new WeakRef(element), role, name };
  entriesByElement.set(element, entry);
  entriesByRef.set(entry.ref, entry);
  collectedRefs.register(element, entry.ref);
  return entry.ref;
}

/** The elements that have refs now. @returns {Generator<[string, Element]>} */
function* elementsWithRefs() {
  for (const [ref, entry] of entriesByRef) {
    const element = entry.element.deref();
    if (element?.isConnected) yield [ref, element];
  }
}

/** @param {string} ref */
function elementFor(ref) {
  const entry = entriesByRef.get(ref);
  const element = entry?.element.deref();
  if (!entry || !element?.isConnected) {
    throw new PageError(`${ref} is not on the page now. Take a snapshot for current refs.`, "stale");
  }
  const name = nameOf(element);
  if (name !== entry.name || (roleOf(element) || "text") !== entry.role) {
    const now = isRendered(element) ? `"${name}"` : "hidden";
    throw new PageError(`${ref} was "${entry.name}" and is now ${now}. Take a snapshot for current refs.`, "stale");
  }
  return element;
}
