// Follows fetches, XHRs, sockets and databases, so that an action can wait for those that it started.

(() => {
  const { wrap, lazily, causeNow, enter, begin, end, follow } = window.pieShim;
  // Nothing says whether a message will be answered at all.
  const SOCKET_REPLY_MS = 500;
  const listen = EventTarget.prototype.addEventListener;
  /** @type {WeakMap<object, Cause>} */
  const causes = new WeakMap();

  wrap(window, "fetch", (native, self, args) => {
    followReplies();
    const cause = causeNow();
    const label = `a request to ${args[0]?.url ?? args[0]}`;
    return follow(Reflect.apply(native, self, args), label, cause, (response) => causes.set(response, cause));
  });

  const followReplies = lazily(() => {
    for (const name of ["arrayBuffer", "blob", "formData", "json", "text"]) {
      wrap(Response.prototype, name, (native, response, args) =>
        follow(Reflect.apply(native, response, args), `a reply from ${response.url}`, causes.get(response)),
      );
    }

    // A reply that is read piece by piece passes its cause on through streams to their readers.
    /** @type {Parameters<Shim["wrap"]>[2]} */
    const inherit = (native, source, args) => {
      const derived = Reflect.apply(native, source, args);
      const cause = causes.get(source);
      if (cause && derived) causes.set(/** @type {object} */ (derived), cause);
      return derived;
    };
    const body = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(Response.prototype, "body"));
    wrap(body, "get", inherit);
    Reflect.defineProperty(Response.prototype, "body", body);
    for (const name of ["getReader", "pipeThrough"]) wrap(ReadableStream.prototype, name, inherit);
    wrap(ReadableStreamDefaultReader.prototype, "read", (native, reader, args) => {
      const piece = /** @type {Promise<unknown>} */ (Reflect.apply(native, reader, args));
      return causes.has(reader) ? follow(piece, "a streamed reply", causes.get(reader)) : piece;
    });
  });

  /** @param {EventTarget} target @param {string[]} endings @param {Omit<Work, "since">} work */
  function followUntil(target, endings, work) {
    if (causeNow().origin.kind === "page") return;
    begin(target, causeNow(), work);
    for (const type of endings) listen.call(target, type, () => end(target), { once: true });
  }

  wrap(WebSocket.prototype, "send", (native, socket, args) => {
    Reflect.apply(native, socket, args);
    followUntil(socket, ["message", "close"], { label: "a socket's reply", patience: SOCKET_REPLY_MS });
  });
  for (const [owner, name] of /** @type {const} */ ([
    [IDBFactory, "open"],
    [IDBDatabase, "transaction"],
  ])) {
    wrap(owner.prototype, name, (native, self, args) => {
      const work = /** @type {EventTarget} */ (Reflect.apply(native, self, args));
      followUntil(work, name === "open" ? ["success", "error", "blocked"] : ["complete", "abort"], {
        label: "a database",
      });
      return work;
    });
  }

  /** @this {XMLHttpRequest} */
  function onReadyState() {
    const cause = causes.get(this);
    if (cause) enter(cause);
    if (this.readyState === XMLHttpRequest.DONE) end(this);
  }

  // Listening from its birth puts this listener before the page's own.
  window.XMLHttpRequest = new Proxy(XMLHttpRequest, {
    construct(native, args, newTarget) {
      const request = Reflect.construct(native, args, newTarget);
      listen.call(request, "readystatechange", onReadyState);
      return request;
    },
  });
  XMLHttpRequest.prototype.constructor = XMLHttpRequest;

  wrap(XMLHttpRequest.prototype, "send", (native, request, args) => {
    causes.set(request, causeNow());
    Reflect.apply(native, request, args);
    if (request.readyState === XMLHttpRequest.OPENED) begin(request, causeNow(), { label: "a request" });
  });
})();
