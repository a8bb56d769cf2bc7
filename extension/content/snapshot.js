// Answers the host's requests to read this frame.

// Up to this many elements `auto` reads everything, so that any change can be found by comparison.
const WHOLE_READ_ELEMENTS = 6000;
const MAX_CHANGED_ELEMENTS = 200;
const MAX_CHANGED_PLACES = 20;
const MAX_OUTLINE_HEADINGS = 300;
// Chrome's messages hold 64 MiB, and base64 adds a third.
const MAX_PDF_BYTES = 40_000_000;

/** Adds what the last action changed outside the view. @param {PageWalk} walk */
function walkChangedElsewhere(walk) {
  const changed = new Set([...waiting.changed].map((node) => (node instanceof Element ? node : node.parentElement)));
  const elsewhere = [...changed].filter(
    (element) => element?.isConnected && !edgesMeet(edgesOf(element), walk.viewport) && isSeen(element),
  );
  const outermost = new Set(elsewhere);
  const roots = /** @type {Element[]} */ (
    elsewhere.filter((element) => !nearest(parentOf(/** @type {Element} */ (element)), (at) => outermost.has(at)))
  );
  walk.whole = true;
  for (const root of roots.slice(0, MAX_CHANGED_PLACES)) {
    walk.lines.endBlock();
    if (root.getElementsByTagName("*").length <= MAX_CHANGED_ELEMENTS) walk.run(root.closest("tr") ?? root);
    else walk.lines.addLine(`(The part that begins "${squeeze(wordsIn(root)).slice(0, MAX_CAPTION_LENGTH)}")`, ".");
  }
  if (roots.length > MAX_CHANGED_PLACES)
    walk.lines.addLine(`(And ${roots.length - MAX_CHANGED_PLACES} more places)`, ".");
}

/** @param {Edges} viewport */
function headingsOutside(viewport) {
  return [...document.querySelectorAll("h1, h2, h3")]
    .slice(0, MAX_OUTLINE_HEADINGS)
    .filter((heading) => !edgesMeet(edgesOf(heading), viewport) && isSeen(heading))
    .map((heading) => `${"#".repeat(Number(heading.localName[1]))} ${squeeze(wordsIn(heading))}`.toWellFormed());
}

/** @param {Wire.TakeSnapshot} request */
function readControls({ scope, changed }) {
  const whole =
    scope === "page" || (scope === "auto" && document.getElementsByTagName("*").length <= WHOLE_READ_ELEMENTS);
  const modal = blockingDialog();
  const walk = new PageWalk((walk) => new ControlVoice(walk), { whole, forms: scope === "auto", modal });
  walk.run(document.documentElement);
  if (changed && !whole) walkChangedElsewhere(walk);
  const { top, bottom } = walk.page.reach;
  const screens = (/** @type {number} */ pixels) =>
    innerHeight && !modal ? Math.max(0, Math.round((10 * pixels) / innerHeight) / 10) : 0;
  return {
    .../** @type {ControlVoice} */ (walk.voice).finish(),
    frames: walk.frames,
    whole,
    outline: whole || scope === "view" || modal ? [] : headingsOutside(walk.viewport),
    above: screens(-top),
    below: screens(bottom - innerHeight),
    modal: !!modal,
    characters: whole ? 0 : (document.body?.textContent?.length ?? 0),
  };
}

function readMarkdown() {
  const walk = new PageWalk((walk) => new MarkdownVoice(walk), { whole: true });
  walk.run(document.documentElement);
  return {
    ...walk.lines.finish(),
    frames: walk.frames,
    whole: true,
    trimmed: /** @type {MarkdownVoice} */ (walk.voice).trimmed,
  };
}

answer("TakeSnapshot", async (request) => {
  if (document.readyState === "loading") await parsed();
  if (!request.origins.includes(frameOrigin())) return null;
  paint.behindFrame = request.backdrop ?? "";
  hearListeners(document);
  noteSecrets();
  const pdf = document.contentType === "application/pdf";
  const nothing = { text: "", places: "", frames: [], whole: true };
  const read = pdf || !document.documentElement ? nothing : request.markdown ? readMarkdown() : readControls(request);
  return {
    ...read,
    pdf,
    title: withoutSecrets(document.title).slice(0, MAX_NAME_LENGTH).toWellFormed(),
    url: withoutSecrets(location.href),
  };
});

answer("ReadPdf", async () => {
  const response = await fetch(location.href, { cache: "force-cache" }).catch(() => null);
  if (!response?.ok) throw new PageError("The site would not give this PDF again. Download it and attach the file.");
  const file = await response.blob();
  if (file.size > MAX_PDF_BYTES) throw new PageError(`This PDF is over ${MAX_PDF_BYTES / 1e6} MB, which is the limit.`);
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return `${reader.result}`.split(",").at(-1) ?? "";
});
