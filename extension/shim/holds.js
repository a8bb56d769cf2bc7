// Decides which of a page's requests wait for the host. Until a task acts here, none does, and all that is
// kept is the path and the shape of requests that nobody prompted.

(() => {
  const { answer, tell, causeNow, enter, begin, end, suspect, readBody } = window.pieShim;
  // A request made this long after the user's last input is not of their making.
  const UNPROMPTED_AFTER_MS = 60_000;
  const MOST_REMEMBERED = 500;
  const UNLOADING = /^(pagehide|beforeunload|unload|visibilitychange)$/;

  /**
   * "armed" holds every write. "traced" holds only what stems from an action, which on a page that Pie
   * has never touched is nothing. "free" follows the user's own input.
   * @type {"traced" | "armed" | "free"}
   */
  let mode = "traced";
  let touched = false;
  let typed = false;
  let ownInput = false;
  let lastInput = -Infinity;
  let lastId = 0;
  /** Shapes, by method and path. @type {Map<string, Set<string>>} */
  const unprompted = new Map();
  /** Methods and paths of refused requests. @type {Set<string>} */
  const refused = new Set();
  /** @type {Map<number, {request: Omit<Wire.HeldRequest, "url"> & {url: string}, reported: boolean, settle: (allow: boolean) => void}>} */
  const held = new Map();
  /** @type {Set<Promise<boolean>>} */
  const undecided = new Set();
  /** The host approved these when they could no longer wait. @type {Set<string>} */
  const approvedLate = new Set();

  /** @param {Outgoing} request */
  const nameOf = ({ method, url }) => `${method} ${url.origin}${url.pathname}`;

  /** @param {Outgoing} request @param {string} shape */
  function remember(request, shape) {
    const shapes = unprompted.get(nameOf(request)) ?? new Set();
    if (unprompted.size < MOST_REMEMBERED && shapes.size < MOST_REMEMBERED)
      unprompted.set(nameOf(request), shapes.add(shape));
  }

  /** @param {Outgoing} request @param {Cause} cause */
  function isCovered({ kind, method, url }, { origin }) {
    const covers = origin.kind === "action" ? (origin.covers ?? []) : [];
    const leaves = (kind === "form" || kind === "navigation") && url.origin !== location.origin;
    return (method === "GET" || covers.includes("*")) && (!leaves || covers.includes(url.origin));
  }

  /** @type {Shim["screen"]} */
  function screen(request) {
    const cause = causeNow();
    const { kind } = cause.origin;
    const caused = kind === "action" || kind === "unknown";
    const isRetry = refused.has(nameOf(request)) && (mode !== "free" || kind === "action");
    if (mode !== "armed" && !isRetry && !(mode === "traced" && kind === "action")) return screenIdle(request);
    if (!isRetry && isCovered(request, cause)) {
      if (request.method !== "GET") tell("covered", `${request.method} ${request.url.href.split("#")[0]}`);
      return null;
    }
    // These cannot wait, and only say that the page is closing.
    if (UNLOADING.test(window.event?.type ?? "") && !typed && !isRetry) return null;
    if (
      request.kind === "sync" &&
      ((!caused && !isRetry) || approvedLate.delete(`${nameOf(request)} ${request.body()}`))
    )
      return null;
    const ruling = hold(request, cause, caused);
    undecided.add(ruling);
    return ruling.then((allow) => {
      undecided.delete(ruling);
      if (!allow) refused.add(nameOf(request));
      enter(cause);
      end(request);
      return allow;
    });
  }

  /** @type {Shim["screen"]} */
  function screenIdle(request) {
    // A frame that an action has only just made is not armed yet, but its parent is.
    if (mode === "traced" && frameElement && (request.kind === "form" || !location.protocol.startsWith("http"))) {
      const detail = { request, ruling: null };
      parent.dispatchEvent(new CustomEvent("pie:screen", { detail }));
      if (detail.ruling) return detail.ruling;
    }
    const byItself = !touched && performance.now() - lastInput > UNPROMPTED_AFTER_MS;
    if (byItself && request.kind !== "form" && request.kind !== "navigation")
      readBody(request.url, request.body()).then(({ shape }) => remember(request, shape));
    return null;
  }

  /** @param {Outgoing} outgoing @param {Cause} cause @param {boolean} caused @returns {Promise<boolean>} */
  async function hold(outgoing, cause, caused) {
    const { kind, method, url } = outgoing;
    const id = ++lastId;
    // The action waits from now, though the host hears of the request only once its body is read.
    begin(outgoing, cause, { label: `a request to ${url.href}` });
    const read = await readBody(url, outgoing.body());
    const known = unprompted.get(nameOf(outgoing))?.has(read.shape) ?? false;
    const allow = await new Promise((settle) => {
      const request = { id, kind, method, url: url.href.split("#")[0], ...read, unprompted: known, caused };
      held.set(id, {
        request: kind === "navigation" ? { ...request, url: url.href } : request,
        reported: false,
        settle,
      });
      tell("held");
    });
    held.delete(id);
    if (allow && kind === "sync") approvedLate.add(`${nameOf(outgoing)} ${outgoing.body()}`);
    return allow;
  }

  answer("arm", (params) => {
    [mode, touched, ownInput] = ["armed", true, params.ownInput];
    suspect(true);
  });
  answer("disarm", ({ userTookOver }) => {
    if (userTookOver) mode = "free";
    else {
      if (mode === "armed") mode = "traced";
      for (const { settle, reported } of held.values()) if (reported) settle(false);
    }
    ownInput = false;
    suspect(false);
  });
  answer("held", () =>
    [...held.values()]
      .filter((entry) => !entry.reported)
      .map((entry) => Object.assign(entry, { reported: true }).request),
  );
  answer("release", ({ id, allow }) => held.get(id)?.settle(allow));
  answer("own requests", () => [...unprompted.keys()]);

  /** @param {Event} event */
  function onInput(event) {
    if (!event.isTrusted || ownInput) return;
    lastInput = performance.now();
    if (!touched && causeNow().origin.kind !== "action") return;
    mode = "free";
    suspect(false);
  }
  for (const type of ["pointerdown", "keydown", "drop"])
    addEventListener(type, onInput, { capture: true, passive: true });
  addEventListener("input", () => (typed ||= mode === "armed"), true);
  addEventListener("pie:screen", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    if (mode === "armed") detail.ruling = screen(detail.request);
  });

  Object.assign(window.pieShim, { screen, undecided });
})();
