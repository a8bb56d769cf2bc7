// Answers the dialogs that Pie's actions cause, which would otherwise freeze the tab.

(() => {
  const { wrap, tell, answer, causeNow } = window.pieShim;
  // Left in sessionStorage for the next page, whose first script may open a dialog before Pie can reach it.
  const ARRIVING = "pie:arriving";
  const ARRIVAL_MS = 30_000;
  /** Actions that have sent a write to this site. @type {WeakSet<CauseOrigin>} */
  const wrote = new WeakSet();
  /** @type {Wire.Dialog[]} */
  const whileLoading = [];
  let leaveQuietlyUntil = 0;

  /** A sandboxed frame has no storage. @template T @param {(storage: Storage) => T} use */
  function withStorage(use) {
    try {
      return use(sessionStorage);
    } catch {
      return null;
    }
  }

  for (const kind of /** @type {const} */ (["alert", "confirm", "prompt"])) {
    wrap(window, kind, (native, self, args) => {
      const { origin } = causeNow();
      const text = String(args[0] ?? "");
      let accepted = kind === "alert";
      if (origin.kind === "action") {
        const approved = kind === "confirm" ? (origin.accept?.indexOf(text) ?? -1) : -1;
        if (approved >= 0) origin.accept?.splice(approved, 1);
        accepted ||= approved >= 0 || (kind === "prompt" && origin.reply != null);
        tell("dialog", { kind, text, accepted, after_write: wrote.has(origin) });
        if (kind === "prompt") return origin.reply ?? null;
      } else {
        const leftAt = origin.kind === "load" && Number(withStorage((storage) => storage.getItem(ARRIVING)));
        if (!leftAt || Date.now() - leftAt > ARRIVAL_MS) return Reflect.apply(native, self, args);
        whileLoading.push({ kind, text, accepted });
      }
      return { alert: undefined, confirm: accepted, prompt: null }[kind];
    });
  }

  answer("loadDialogs", () => {
    withStorage((storage) => storage.removeItem(ARRIVING));
    return whileLoading.splice(0);
  });

  /** @param {unknown} method @param {unknown} url */
  function noteRequest(method, url) {
    const { origin } = causeNow();
    if (origin.kind !== "action" || /^(get|head)$/i.test(`${method ?? "get"}`)) return;
    if (URL.canParse(`${url}`, location.href) && new URL(`${url}`, location.href).origin === location.origin)
      wrote.add(origin);
  }
  wrap(window, "fetch", (native, self, args) => {
    noteRequest(args[1]?.method ?? args[0]?.method, args[0]?.url ?? args[0]);
    return Reflect.apply(native, self, args);
  });
  wrap(XMLHttpRequest.prototype, "open", (native, self, args) => {
    noteRequest(args[0], args[1]);
    return Reflect.apply(native, self, args);
  });

  /** Runs the page's beforeunload handlers now, so that Chrome need not. @param {boolean} force */
  function mayLeave(force) {
    const event = document.createEvent("BeforeUnloadEvent");
    event.initEvent("beforeunload", false, true);
    if ((!dispatchEvent(event) || event.returnValue) && !force) return false;
    leaveQuietlyUntil = performance.now() + 2000;
    if (window === top) withStorage((storage) => storage.setItem(ARRIVING, `${Date.now()}`));
    return true;
  }

  // A window calls its listeners in the order they were added, so this one cannot wait until it is needed.
  addEventListener("beforeunload", (event) => {
    if (event.isTrusted && performance.now() < leaveQuietlyUntil) event.stopImmediatePropagation();
  });
  addEventListener("pie:leave", (event) => {
    if (!mayLeave(/** @type {CustomEvent<boolean>} */ (event).detail)) event.preventDefault();
  });
  window.navigation?.addEventListener("navigate", (event) => {
    if (causeNow().origin.kind !== "action" || event.destination.sameDocument || event.downloadRequest !== null) return;
    // Submitting a form is how its changes are saved.
    if (mayLeave(event.formData !== null || !event.cancelable)) return;
    event.preventDefault();
    tell("dialog", { kind: "leave", text: event.destination.url, accepted: false });
  });
})();
