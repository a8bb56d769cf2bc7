// Notes what the content script cannot see from its own world: who listens for clicks, and new closed shadow roots.

(() => {
  const { wrap, answer, tell } = window.pieShim;
  const PRESSES = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"]);
  const PLAINLY_CONTROLS = new Set(["a", "button", "input", "select", "textarea", "html", "body"]);
  const SWEEP_AT = 20_000;
  const noted = new WeakSet();
  /** @type {WeakRef<Element>[]} */
  let unreported = [];

  /** @param {unknown} target */
  function note(target) {
    if (!(target instanceof Element) || noted.has(target)) return;
    if (PLAINLY_CONTROLS.has(target.localName) && (target.localName !== "a" || target.hasAttribute("href"))) return;
    noted.add(target);
    if (unreported.push(new WeakRef(target)) % SWEEP_AT === 0) unreported = unreported.filter((ref) => ref.deref());
  }

  wrap(EventTarget.prototype, "addEventListener", (native, target, args) => {
    if (PRESSES.has(args[0])) note(target);
    return Reflect.apply(native, target, args);
  });

  // React sets onclick on every element that has an onClick.
  for (const { prototype } of [HTMLElement, SVGElement]) {
    const property = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, "onclick"));
    wrap(property, "set", (native, element, args) => {
      if (args[0]) note(element);
      return Reflect.apply(native, element, args);
    });
    Object.defineProperty(prototype, "onclick", property);
  }

  let reportsRoots = false;
  wrap(Element.prototype, "attachShadow", (native, element, args) => {
    if (reportsRoots && args[0]?.mode === "closed") tell("closed root");
    return Reflect.apply(native, element, args);
  });
  answer("report roots", () => (reportsRoots = true));

  // An event is the only way to pass an element between worlds. The content script cancels those it got.
  answer("listeners", () => {
    unreported = unreported.filter((ref) => {
      const element = ref.deref();
      return element && (!element.isConnected || element.dispatchEvent(new Event("pie:listens", { cancelable: true })));
    });
  });
})();
