// Stands in for what Chrome allows only after a real click: a new window, a script link and a file chooser.

(() => {
  const { wrap, answer, lazily, tell, causeNow } = window.pieShim;

  wrap(window, "open", (native, self, args) => {
    const name = `${args[1] ?? ""}`;
    const staysInTab = /^_(self|parent|top)$/i.test(name) || (name && Reflect.get(window, name)?.window);
    if (causeNow().origin.kind !== "action" || staysInTab) return Reflect.apply(native, self, args);
    const go = (/** @type {unknown} */ url) => tell("popup", `${url ?? ""}`);
    const place = Object.defineProperty({ assign: go, replace: go }, "href", { set: go });
    go(args[0]);
    // Pages often open a blank window first, and give it its address later.
    const standIn = { closed: false, focus() {}, blur() {}, close() {}, postMessage() {} };
    return Object.defineProperty(standIn, "location", { get: () => place, set: go });
  });

  addEventListener(
    "pie:click",
    (event) => {
      event.preventDefault();
      event.composedPath()[0].dispatchEvent(new PointerEvent("click", /** @type {PointerEvent} */ (event)));
    },
    true,
  );

  // The content script gives the attached files to the field whose chooser the page tries to open.
  const watchChoosers = lazily(() => {
    for (const [owner, name] of /** @type {const} */ ([
      [HTMLElement.prototype, "click"],
      [HTMLInputElement.prototype, "showPicker"],
    ])) {
      wrap(owner, name, (native, element, args) => {
        const choosing = element instanceof HTMLInputElement && element.type === "file";
        if (!choosing || causeNow().origin.kind !== "action") {
          if (choosing && !element.isConnected) tell("chooser");
          return Reflect.apply(native, element, args);
        }
        // An event is the only way to pass an element between worlds, and only from within the document.
        const loose = !element.isConnected;
        if (loose) document.documentElement.append(element);
        element.dispatchEvent(new Event("pie:chooser", { composed: true }));
        if (loose) element.remove();
      });
    }
  });
  answer("watch choosers", watchChoosers);
})();
