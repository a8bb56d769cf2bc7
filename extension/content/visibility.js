// Whether a person could see something. Pages hide text from people in order to show it to models.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */
/** @typedef {[red: number, green: number, blue: number, alpha: number]} Colour */

const FAINTEST_OPACITY = 0.05;
const SMALLEST_FONT_PX = 4;
// Out of 255, in the channel that differs most.
const FAINTEST_CONTRAST = 20;
const FAR_AWAY_PX = 500;
const PAINT_SEARCH_DEPTH = 6;
const PICTURES = "img, video, canvas, svg, picture";

const paint = {
  /** @type {Map<string, Colour>} */
  colours: new Map(),
  /** Set only while a walk runs, when nothing can change. @type {Map<Element, Colour> | null} */
  backdrops: null,
  /** What the parent frame shows behind this one. */
  behindFrame: "",
  /** @type {OffscreenCanvasRenderingContext2D | null} */
  pen: null,
};

/** @param {Edges} a @param {Edges} b */
function edgesMeet(a, b) {
  return (
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1
  );
}

/** @param {Edges} outer @param {Edges} inner */
function edgesHold(outer, inner) {
  return (
    inner.top >= outer.top && inner.bottom <= outer.bottom && inner.left >= outer.left && inner.right <= outer.right
  );
}

/** @param {Edges} a @param {Edges} b @returns {Edges} */
function sharedEdges(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** A plain copy, since each read of a DOMRect is a call into the browser. @param {Element | Range} target @returns {Edges} */
function edgesOf(target) {
  const { left, top, right, bottom } = target.getBoundingClientRect();
  return { left, top, right, bottom };
}

/** @returns {Edges} */
function viewportEdges() {
  // Without the scroll bar, under which closed drawers wait.
  return { left: 0, top: 0, right: document.scrollingElement?.clientWidth ?? innerWidth, bottom: innerHeight };
}

/** @param {string} css @returns {Colour} */
function colourFrom(css) {
  let colour = paint.colours.get(css);
  if (colour) return colour;
  if (css.startsWith("rgb")) {
    const [red, green, blue, alpha = 1] = (css.match(/[\d.]+/g) ?? []).map(Number);
    colour = [red, green, blue, alpha];
  } else {
    paint.pen ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
    );
    paint.pen.reset();
    paint.pen.fillStyle = css;
    paint.pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = paint.pen.getImageData(0, 0, 1, 1).data;
    colour = [red, green, blue, alpha / 255];
  }
  paint.colours.set(css, colour);
  return colour;
}

/** The colour behind an element's text. @param {Element | null} element @param {CSSStyleDeclaration} [style] @returns {Colour} */
function backdropOf(element, style) {
  if (!element) {
    const { colorScheme } = getComputedStyle(document.documentElement);
    const scheme = colorScheme + (document.querySelector("meta[name=color-scheme]")?.getAttribute("content") ?? "");
    const dark = /dark/.test(scheme) && (!/light/.test(scheme) || matchMedia("(prefers-color-scheme: dark)").matches);
    return colourFrom(dark ? "rgb(18, 18, 18)" : paint.behindFrame || "rgb(255, 255, 255)");
  }
  let colour = paint.backdrops?.get(element);
  if (colour) return colour;
  const own = colourFrom((style ?? getComputedStyle(element)).backgroundColor);
  const alpha = own[3];
  colour = alpha === 1 ? own : backdropOf(parentOf(element));
  if (alpha > 0 && alpha < 1) {
    colour = /** @type {Colour} */ (colour.map((under, at) => (at < 3 ? own[at] * alpha + under * (1 - alpha) : 1)));
  }
  paint.backdrops?.set(element, colour);
  return colour;
}

/** @param {Colour} ink @param {Colour} ground */
function standsOut(ink, ground) {
  const gap = Math.max(Math.abs(ink[0] - ground[0]), Math.abs(ink[1] - ground[1]), Math.abs(ink[2] - ground[2]));
  return gap * ink[3] >= FAINTEST_CONTRAST;
}

/** Whether a picture or another box may lie under the text, so that its colour proves nothing. @param {Element} element @param {Colour} ink */
function hasPaintUnder(element, ink) {
  const box = edgesOf(element);
  const paints = (/** @type {CSSStyleDeclaration} */ style) => {
    const colour = colourFrom(style.backgroundColor);
    return style.backgroundImage !== "none" || (colour[3] > 0.2 && standsOut(ink, colour));
  };
  /** @param {Element} other @returns {boolean} */
  const liesUnder = (other) =>
    edgesMeet(edgesOf(other), box) &&
    (other.matches(PICTURES) || paints(getComputedStyle(other)) || childElements(other).some(liesUnder));
  let [depth, from] = [0, element];
  for (const at of lineage(element)) {
    const style = getComputedStyle(at);
    if (style.backgroundImage !== "none") return true;
    if (depth++ < PAINT_SEARCH_DEPTH) {
      const drawn = ["::before", "::after"].map((pseudo) => getComputedStyle(at, pseudo));
      if (drawn.some((pseudo) => pseudo.content !== "none" && pseudo.position === "absolute" && paints(pseudo)))
        return true;
      if (at !== element && childElements(at).some((child) => child !== from && liesUnder(child))) return true;
    }
    if (colourFrom(style.backgroundColor)[3] === 1) break;
    from = at;
  }
  return false;
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function inkShows(element, style) {
  if (element instanceof SVGElement) return style.fill !== "none" || style.stroke !== "none";
  const ink = colourFrom(style.webkitTextFillColor);
  if (standsOut(ink, backdropOf(element, style))) return true;
  if (style.textShadow !== "none" || Number.parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  if (ink[3] > FAINTEST_OPACITY) return hasPaintUnder(element, ink);
  // Gradient lettering is transparent, and so is the text layer over a rendered PDF page.
  return !!nearest(
    element,
    (at) =>
      getComputedStyle(at).backgroundClip === "text" || at.matches("canvas ~ .textLayer, .canvasWrapper ~ .textLayer"),
  );
}

/** Whether the text directly inside an element can be read. @param {Element} element @param {CSSStyleDeclaration} style */
function isLegible(element, style) {
  return (
    style.visibility === "visible" && Number.parseFloat(style.fontSize) >= SMALLEST_FONT_PX && inkShows(element, style)
  );
}

/** The standard property says nothing of a line that an ancestor draws. @param {CSSStyleDeclaration} style */
function isStruck(style) {
  return style.getPropertyValue("-webkit-text-decorations-in-effect").includes("line-through");
}

/** Whether it is faded or cut away, with all that it holds. @param {CSSStyleDeclaration} style @param {string} position */
function isErased(style, position) {
  if (Number(style.opacity) < FAINTEST_OPACITY) return true;
  const { clipPath } = style;
  if (clipPath !== "none" && /^(inset\((50|100)%|circle\(0(px|%)|polygon\((0px 0px,? ?)+\))/.test(clipPath))
    return true;
  if (position !== "absolute" && position !== "fixed") return false;
  const [top, right, bottom, left] = style.clip.match(/-?[\d.]+/g)?.map(Number) ?? [];
  return right - left <= 1 || bottom - top <= 1;
}

/** Whether it is scaled or clipped down to nothing. @param {Element} element @param {CSSStyleDeclaration} style */
function isShrunk(element, style) {
  const clips = style.overflowY !== "visible" && style.display !== "inline" && !scrollsViewport(element);
  if (style.display === "contents" || (!clips && style.transform === "none" && style.scale === "none")) return false;
  const { width, height } = element.getBoundingClientRect();
  if (Math.min(width, height) > 1 || !element.checkVisibility()) return false;
  return clips || Math.min(element.clientWidth, element.clientHeight) > 1;
}

/** Whether it is erased, shrunk, or moved far from the box that it belongs in. @param {Element} element @param {CSSStyleDeclaration} style @param {() => Edges} home */
function isTuckedAway(element, style, home) {
  const { position, display } = style;
  if (isErased(style, position)) return true;
  if (display === "contents" || (display === "inline" && position === "static" && style.marginLeft[0] !== "-"))
    return false;
  const [box, { left, top, right, bottom }] = [edgesOf(element), home()];
  return (
    Math.max(left - box.right, box.left - right, top - box.bottom, box.top - bottom) > FAR_AWAY_PX ||
    isShrunk(element, style)
  );
}

/** Whether a person could see the element by scrolling to it. @param {Element} element */
function isSeen(element) {
  return once(findIfSeen, element);
}

/** What an element does to all that it holds. @param {Element} element */
function effectOnContent(element) {
  const style = getComputedStyle(element);
  const { position } = style;
  const scrolls = element !== document.scrollingElement && style.overflowY !== "visible";
  return {
    erases: isErased(style, position),
    shrinks: isShrunk(element, style),
    floats: position === "absolute" || position === "fixed",
    scrolledX: scrolls ? element.scrollLeft : 0,
    scrolledY: !scrolls ? 0 : style.flexDirection === "column-reverse" ? element.scrollHeight : element.scrollTop,
    sideways: scrolls && scrollsBy(element, style.overflowX) && element.scrollWidth > element.clientWidth,
  };
}

/** @param {Element} element */
function findIfSeen(element) {
  if (!isRendered(element)) return false;
  const box = edgesOf(element);
  let [scrolledX, scrolledY, sideways] = [0, 0, false];
  // A positioned element escapes the boxes between it and its containing block.
  /** @type {Element | null | undefined} */
  let container;
  for (const at of lineage(element)) {
    const effect = once(effectOnContent, at);
    if (at === container) container = undefined;
    if (effect.erases || (container === undefined && effect.shrinks)) return false;
    if (container === undefined && effect.floats) container = /** @type {HTMLElement} */ (at).offsetParent;
    scrolledX += effect.scrolledX;
    scrolledY += effect.scrolledY;
    sideways ||= effect.sideways;
  }
  const [left, right] = [box.left + scrollX + scrolledX, box.right + scrollX + scrolledX];
  const leftmost = getComputedStyle(element).direction === "rtl" ? -FARTHEST_RIGHT_PX : 0;
  return (
    box.bottom + scrollY + scrolledY >= 0 && right >= leftmost && (sideways || left < innerWidth + FARTHEST_RIGHT_PX)
  );
}
