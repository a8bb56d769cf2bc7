// Runs in the page's world, before the page. It follows which work was started by what: the page's
// load, Pie's action, or the page itself. Everything stays in the page's memory.

(() => {
  const { setTimeout, clearTimeout, cancelAnimationFrame, queueMicrotask, CustomEvent } = window;
  const { parse, stringify } = JSON;
  const dispatch = window.dispatchEvent.bind(window);
  const now = performance.now.bind(performance);

  const LONGEST_TIMER_MS = 1000;
  const LONGEST_LOAD_TIMER_MS = 500;
  const LONGEST_CHAIN_MS = 2000;
  const LONGEST_DEBOUNCE_MS = 5000;
  const FRAME_MS = 16;
  const LOAD_WINDOW_MS = 3000;
  // Promise chains deeper than this lose their cause, and are credited to whatever is going on.
  const MICROTASK_HOPS = 24;

  /** @type {Cause} */
  const PAGE = { origin: { kind: "page" }, waited: 0 };
  /** What code with no known cause is credited to. @type {Cause} */
  let ambient = { origin: { kind: "load" }, waited: 0 };
  /** What it is credited to between actions. */
  let idle = PAGE;
  /** @type {Cause | null} */
  let running = null;
  let entries = 0;
  /** When the action's last long timer is due. After typing, that is how an editor saves. */
  let debounced = 0;
  /** @type {Map<unknown, Work>} */
  const pending = new Map();
  /** @type {Map<string, (params: any) => unknown>} */
  const handlers = new Map();

  /** @type {(() => void)[]} */
  const setUps = [];

  const causeNow = () => running ?? (ambient === PAGE ? idle : ambient);

  /** Credits the current task, and the promise callbacks that follow it, to `cause`. @param {Cause} cause */
  function enter(cause) {
    if (ambient === PAGE && idle === PAGE && cause.origin.kind !== "action") return;
    running = cause;
    const entry = ++entries;
    let hops = MICROTASK_HOPS;
    const hop = () => {
      if (entry !== entries) return;
      if (hops--) queueMicrotask(hop);
      else running = null;
    };
    queueMicrotask(hop);
  }

  /** @param {string} name @param {unknown} [params] */
  function tell(name, params) {
    dispatch(new CustomEvent("pie:tell", { detail: stringify([name, params]) }));
  }

  /** @param {unknown} key @param {Cause} cause @param {Omit<Work, "since">} work */
  function begin(key, cause, work) {
    if (ambient !== PAGE && cause.origin === ambient.origin) pending.set(key, { ...work, since: now() });
  }

  /** @param {unknown} key */
  function end(key) {
    if (pending.delete(key)) tell("progress");
  }

  /** A proxy keeps the function's name, length and native look. @type {Shim["wrap"]} */
  function wrap(owner, name, apply) {
    owner[name] = new Proxy(owner[name], { apply });
  }

  /** @type {Shim["follow"]} */
  function follow(promise, label, cause = causeNow(), onValue = () => {}) {
    const key = {};
    begin(key, cause, { label });
    return promise.then(
      (value) => {
        onValue(value);
        enter(cause);
        end(key);
        return value;
      },
      (error) => {
        enter(cause);
        end(key);
        throw error;
      },
    );
  }

  /** Work that reschedules itself is an animation or a clock, and gets less patience. @param {Cause} cause @param {number} delay @param {boolean} repeats */
  function worthWaitingFor(cause, delay, repeats) {
    if (cause.origin.kind === "load") return !repeats && cause.waited <= LONGEST_LOAD_TIMER_MS;
    return delay <= LONGEST_TIMER_MS && cause.waited <= (repeats ? LONGEST_TIMER_MS : LONGEST_CHAIN_MS);
  }

  /** @param {"setTimeout" | "setInterval" | "requestAnimationFrame"} name @param {string} family */
  function followTimers(name, family) {
    wrap(window, name, (native, self, [callback, ...rest]) => {
      if (typeof callback !== "function") return Reflect.apply(native, self, [callback, ...rest]);
      const delay = family === "frame" ? FRAME_MS : Math.max(0, Number(rest[0]) || 0);
      let cause = causeNow();
      const expect = () => {
        const repeats = cause.callback === callback || name === "setInterval";
        cause = { origin: cause.origin, waited: cause.waited + Math.max(delay, 4), callback };
        const isLong = !repeats && delay > LONGEST_TIMER_MS && delay <= LONGEST_DEBOUNCE_MS;
        if (isLong && cause.origin === ambient.origin) debounced = now() + delay;
        if (ambient === PAGE || !worthWaitingFor(cause, delay, repeats)) return;
        begin(family + id, cause, { label: "a timer", due: now() + delay, hurry });
      };
      /** @this {unknown} @param {unknown[]} args */
      function run(...args) {
        end(family + id);
        enter(cause);
        if (name === "setInterval") expect();
        return callback.apply(this, args);
      }
      // A hidden tab runs timers late and frames never, so the content script calls this when they are due.
      const hurry = () => {
        if (name === "setTimeout") clearTimeout(id);
        if (family === "frame") cancelAnimationFrame(id);
        run.apply(window, family === "frame" ? [now()] : rest.slice(1));
      };
      const id = Reflect.apply(native, self, [run, ...rest]);
      expect();
      return id;
    });
  }

  /** @param {string} name @param {string} family */
  function followCancelling(name, family) {
    wrap(window, name, (native, self, args) => {
      if (pending.size) end(family + args[0]);
      return Reflect.apply(native, self, args);
    });
  }

  followTimers("setTimeout", "timer");
  followTimers("setInterval", "timer");
  followTimers("requestAnimationFrame", "frame");
  followCancelling("clearTimeout", "timer");
  followCancelling("clearInterval", "timer");
  followCancelling("cancelAnimationFrame", "frame");

  /** @type {Shim["lazily"]} */
  function lazily(setUp) {
    let done = false;
    const ensure = () => {
      if (!done) setUp();
      done = true;
    };
    setUps.push(ensure);
    return ensure;
  }

  handlers.set("begin", (details) => {
    for (const ensure of setUps.splice(0)) ensure();
    pending.clear();
    running = null;
    debounced = 0;
    ambient = { origin: { ...details, kind: "action" }, waited: 0 };
  });
  const rest = () => {
    pending.clear();
    ambient = PAGE;
  };
  handlers.set("end", rest);

  /** While a task drives the tab, untraced work is not taken for the page's own. @type {Shim["suspect"]} */
  function suspect(on) {
    idle = on ? { origin: { kind: "unknown" }, waited: 0 } : PAGE;
    if (on && ambient.origin.kind === "load") rest();
  }

  handlers.set("pending", () =>
    [...pending.values()]
      .filter(({ since, patience = Infinity }) => now() - since < patience)
      .map(({ label, since, due }) => ({ label, age: now() - since, dueIn: due && due - now() })),
  );
  handlers.set("debounce", () => Math.max(0, debounced - now()));
  handlers.set("hurry", () => {
    // One at a time, so that each one's promise callbacks run before the next.
    const due = [...pending.values()].filter((work) => work.due && work.due <= now());
    due.sort((a, b) => (a.due ?? 0) - (b.due ?? 0))[0]?.hurry?.();
  });
  addEventListener("load", () => setTimeout(() => ambient.origin.kind === "load" && rest(), LOAD_WINDOW_MS));
  addEventListener("pie:ask", (event) => {
    const [name, params] = parse(/** @type {CustomEvent<string>} */ (event).detail);
    tell("answer", handlers.get(name)?.(params) ?? null);
  });

  // For the shim's other files, which add to it. seal.js removes it before the page runs.
  const answer = handlers.set.bind(handlers);
  window.pieShim = { answer, tell, wrap, lazily, causeNow, enter, begin, end, follow, suspect };
})();
