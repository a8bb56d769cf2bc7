// Runs one call of a custom tool. The manifest gives this page no origin, extension APIs or network. The code runs in a
// worker, which inherits all that, cannot navigate or use WebRTC, and cannot freeze the panel.

addEventListener(
  "message",
  ({ data, ports }) => {
    const worker = new Worker(URL.createObjectURL(new Blob([`(${inWorker})()`], { type: "text/javascript" })));
    worker.postMessage(data, [...ports]);
  },
  { once: true },
);

/** Copied into the worker as text, so it can use nothing outside itself. */
function inWorker() {
  self.onmessage = async ({ data: { code, input, width, scale, colors }, ports: [panel] }) => {
    /** @type {Map<number, (answer: unknown) => void>} */
    const waiting = new Map();
    let lastId = 0;
    panel.onmessage = ({ data }) => waiting.get(data.id)?.(data.answer);

    /** @param {object} request */
    const ask = (request) =>
      new Promise((resolve) => {
        waiting.set(++lastId, resolve);
        panel.postMessage({ ...request, id: lastId });
      });

    /** @param {unknown} key @param {{title?: unknown}} [options] */
    function widget(key, { title = key } = {}) {
      /** @param {object} content @param {Transferable[]} [moved] */
      const show = (content, moved = []) =>
        panel.postMessage({ kind: "widget", key: String(key), title: String(title), ...content }, moved);
      return {
        text: (/** @type {unknown} */ text) => show({ text: String(text) }),
        table: (/** @type {unknown[][]} */ rows) => show({ rows: rows.map((row) => row.map(String)) }),
        remove: () => show({ removed: true }),
        /** @param {(pen: unknown, size: object) => void} paint */
        draw(paint, { height = 140 } = {}) {
          const canvas = new OffscreenCanvas(width * scale, height * scale);
          const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
          pen.scale(scale, scale);
          Object.assign(pen, { fillStyle: colors.text, strokeStyle: colors.text, font: "13px system-ui, sans-serif" });
          paint(pen, { width, height, colors });
          const picture = canvas.transferToImageBitmap();
          show({ picture }, [picture]);
        },
      };
    }

    const pie = {
      profile: () => ask({ kind: "profile" }),
      confirm: (/** @type {unknown} */ question) => ask({ kind: "confirm", question: String(question) }),
      widget,
    };
    try {
      const AsyncFunction = (async () => {}).constructor;
      const value = await AsyncFunction("input", "pie", code)(input, pie);
      panel.postMessage({ kind: "done", json: JSON.stringify(value) ?? "null" });
    } catch (error) {
      panel.postMessage({ kind: "done", error: String(error) });
    }
  };
}
