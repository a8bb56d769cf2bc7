// Follows fetches and XHRs, so that an action can wait for those that it started.

(() => {
  const { wrap, causeNow, enter, begin, end, follow } = window.pieShim;
  const listen = EventTarget.prototype.addEventListener;
  /** @type {WeakMap<object, Cause>} */
  const causes = new WeakMap();

  wrap(window, "fetch", (native, self, args) => {
    const cause = causeNow();
    const label = `a request to ${args[0]?.url ?? args[0]}`;
    return follow(Reflect.apply(native, self, args), label, cause, (response) => causes.set(response, cause));
  });

  for (const name of ["arrayBuffer", "blob", "formData", "json", "text"]) {
    wrap(Response.prototype, name, (native, response, args) =>
      follow(Reflect.apply(native, response, args), `a reply from ${response.url}`, causes.get(response)),
    );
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
