// Holds fetches, XHRs and beacons that write. A refused one fails as if the network were down.

(() => {
  const { wrap, screen } = window.pieShim;
  const { Request, URL } = window;
  const READS = /^(GET|HEAD|OPTIONS)$/;
  const nativeOpen = XMLHttpRequest.prototype.open;
  /** @type {WeakMap<XMLHttpRequest, {method: string, address: string, sync: boolean}>} */
  const opened = new WeakMap();

  /** @param {Outgoing["kind"]} kind @param {string} method @param {string} address @param {() => unknown} body */
  function screenWrite(kind, method, address, body) {
    if (READS.test(method) || !URL.canParse(address, document.baseURI)) return null;
    const url = new URL(address, document.baseURI);
    return url.protocol.startsWith("http") ? screen({ kind, method, url, body }) : null;
  }

  wrap(window, "fetch", (native, self, args) => {
    const [resource, init] = args;
    const given = typeof resource?.clone === "function" ? /** @type {Request} */ (resource) : null;
    const method = `${init?.method ?? given?.method ?? "GET"}`.toUpperCase();
    if (READS.test(method)) return Reflect.apply(native, self, args);
    const streamed = typeof init?.body?.getReader === "function";
    const body = () => (streamed ? "(a stream)" : (init?.body ?? (given?.bodyUsed ? null : given?.clone().body)));
    const address = given?.url ?? `${resource}`;
    const isBeacon =
      init?.keepalive && init.mode === "no-cors" && !address.startsWith(location.origin) && /^http/.test(address);
    const ruling = screenWrite(isBeacon ? "beacon" : "fetch", method, address, body);
    if (!ruling) return Reflect.apply(native, self, args);
    // Built now, so that what goes out is what was shown, whatever happens to `init` meanwhile.
    const request = new Promise((resolve) => resolve(new Request(resource, init)));
    return request.then((built) =>
      ruling.then((allow) =>
        allow ? Reflect.apply(native, self, [built]) : Promise.reject(TypeError("Failed to fetch")),
      ),
    );
  });

  wrap(XMLHttpRequest.prototype, "open", (native, request, args) => {
    Reflect.apply(native, request, args);
    const method = `${args[0]}`.toUpperCase();
    if (READS.test(method)) opened.delete(request);
    else opened.set(request, { method, address: `${args[1]}`, sync: args.length > 2 && !args[2] });
  });
  wrap(XMLHttpRequest.prototype, "abort", (native, request, args) => {
    opened.delete(request);
    return Reflect.apply(native, request, args);
  });
  wrap(XMLHttpRequest.prototype, "send", (native, request, args) => {
    const call = opened.get(request);
    const ruling = call && screenWrite(call.sync ? "sync" : "xhr", call.method, call.address, () => args[0]);
    if (!ruling) {
      opened.delete(request);
      return Reflect.apply(native, request, args);
    }
    if (call.sync) throw new DOMException("Failed to send the request.", "NetworkError");
    ruling.then((allow) => {
      if (opened.get(request) !== call) return;
      opened.delete(request);
      // An address that cannot load gives the page the browser's own error events.
      if (!allow) Reflect.apply(nativeOpen, request, ["GET", "blob:refused"]);
      Reflect.apply(native, request, args);
    });
  });

  wrap(Navigator.prototype, "sendBeacon", (native, self, args) => {
    const ruling = screenWrite("beacon", "POST", `${args[0]}`, () => args[1]);
    ruling?.then((allow) => allow && Reflect.apply(native, self, args));
    return ruling ? true : Reflect.apply(native, self, args);
  });
})();
