// Holds form posts, and navigations to other origins. Each is cancelled, and made again if the host allows it.

(() => {
  const { wrap, screen, causeNow, enter, undecided } = window.pieShim;
  const nativeSubmit = HTMLFormElement.prototype.submit;
  const { getAttribute } = Element.prototype;
  /** The address of a navigation that has been screened already. */
  let cleared = "";

  /** @typedef {{url: URL, data: FormData, attributes: Record<string, string | null>}} Post */

  /** Posts a copy, so that what goes out is what was shown. @param {Post} post */
  function send({ url, data, attributes }) {
    const form = document.createElement("form");
    for (const [name, value] of Object.entries({ ...attributes, method: "post", action: url.href, hidden: "" }))
      if (value !== null) form.setAttribute(name, value);
    const inputs = [...data].map(([name, value]) => {
      const input = Object.assign(document.createElement("input"), { name });
      if (typeof value === "string") return Object.assign(input, { type: "hidden", value });
      const transfer = new DataTransfer();
      if (value.name) transfer.items.add(value);
      return Object.assign(input, { type: "file", files: transfer.files });
    });
    document.documentElement.append(form);
    form.append(...inputs);
    cleared = url.href;
    Reflect.apply(nativeSubmit, form, []);
    Element.prototype.remove.call(form);
  }

  /** Returns whether the post is held. @param {URL} url @param {() => FormData} read @param {Post["attributes"]} attributes */
  function holdPost(url, read, attributes) {
    /** @type {FormData | undefined} */
    let data;
    const body = () => (data ??= read());
    const ruling = url.protocol.startsWith("http") ? screen({ kind: "form", method: "POST", url, body }) : null;
    ruling?.then((allow) => allow && send({ url, data: body(), attributes }));
    return ruling !== null;
  }

  /** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
  function holdForm(form, submitter) {
    const attribute = (/** @type {string} */ name) =>
      submitter?.getAttribute(`form${name}`) ?? getAttribute.call(form, name);
    const action = attribute("action") || location.href;
    if (attribute("method")?.toLowerCase() !== "post" || !URL.canParse(action, document.baseURI)) return false;
    const url = new URL(action, document.baseURI);
    const attributes = Object.fromEntries(["enctype", "target", "accept-charset", "rel"].map((n) => [n, attribute(n)]));
    const isHeld = holdPost(url, () => new FormData(form, submitter), attributes);
    if (!isHeld) cleared = url.href;
    return isHeld;
  }

  wrap(HTMLFormElement.prototype, "submit", (native, form, args) =>
    holdForm(form, null) ? undefined : Reflect.apply(native, form, args),
  );

  // Only after the page's own listeners is it known whether the form will really be posted.
  /** @param {SubmitEvent} event */
  function onSubmit(event) {
    if (!event.isTrusted || !/action|unknown/.test(causeNow().origin.kind)) return;
    /** @param {Event} same */
    const last = (same) => {
      if (same !== event || event.defaultPrevented || !(event.cancelBubble || event.currentTarget === window)) return;
      if (holdForm(/** @type {HTMLFormElement} */ (event.target), event.submitter)) event.preventDefault();
    };
    for (const target of event.composedPath()) target.addEventListener("submit", last, { once: true });
  }
  addEventListener("submit", onSubmit, true);

  // This also catches the posts that no submit event announced, such as those from a shadow root.
  window.navigation?.addEventListener("navigate", (event) => {
    const { destination, formData, navigationType } = event;
    if (destination.sameDocument || !event.cancelable || navigationType === "traverse") return;
    const wasCleared = cleared === destination.url;
    cleared = "";
    if (wasCleared) return;
    const url = new URL(destination.url);
    if (formData) {
      const hasFiles = [...formData.values()].some((value) => typeof value !== "string");
      if (holdPost(url, () => formData, { enctype: hasFiles ? "multipart/form-data" : null })) event.preventDefault();
      return;
    }
    const cause = causeNow();
    const { kind } = cause.origin;
    const isOurs = kind === "action" || (kind === "unknown" && window === top);
    if (!isOurs || event.userInitiated || event.downloadRequest !== null || !url.protocol.startsWith("http")) return;
    // Leaving now would lose the writes that are still held.
    const earlier = [...undecided];
    const ruling =
      url.origin === self.origin ? null : screen({ kind: "navigation", method: "GET", url, body: () => "" });
    if (!ruling && !earlier.length) return;
    event.preventDefault();
    const go = () => {
      cleared = url.href;
      if (navigationType === "reload") location.reload();
      else location[navigationType === "replace" ? "replace" : "assign"](url.href);
    };
    Promise.all([ruling ?? true, ...earlier]).then(([allow]) => {
      enter(cause);
      // In a later task, so that the released writes start first.
      if (allow) setTimeout(go);
    });
  });
})();
