// Scrolling the page, or an area inside it.

// Leaves a little of the last view in the next.
const SCREENFUL = 0.85;

/** @param {Element} element @param {string} way */
function scrollsToward(element, way) {
  const sideways = way === "left" || way === "right";
  const room = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (room < 2) return false;
  if (element === document.scrollingElement) {
    return [element, document.body].every(
      (at) => !/hidden|clip/.test(styleOf(at)[sideways ? "overflowX" : "overflowY"]),
    );
  }
  // The body's overflow is the page's, unless the root has one of its own.
  if (element === document.body && styleOf(document.documentElement).overflow === "visible") return false;
  return /auto|scroll/.test(styleOf(element)[sideways ? "overflowX" : "overflowY"]);
}

/** The area that scrolls `element`. With no element, the one that a person would take for the page. @param {Element | null} element @param {string} way @returns {Element} */
function scrollerOf(element, way) {
  const page = document.scrollingElement ?? document.documentElement;
  if (element && element !== document.body) return nearest(element, (at) => scrollsToward(at, way)) ?? page;
  const dialog = [...document.querySelectorAll(":modal, [aria-modal=true]")].findLast(isRendered);
  // A page that moves only a little is a frame around the area that matters.
  if (!dialog && scrollsToward(page, way) && page.scrollHeight > innerHeight * 1.1) return page;
  const sizeInView = (/** @type {Element} */ at) => {
    const { left, right, top, bottom } = at.getBoundingClientRect();
    return (
      Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0)) *
      Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0))
    );
  };
  const areas = elementsUnder(
    dialog ?? document.documentElement,
    (at) => at !== page && scrollsToward(at, way) && isRendered(at),
  );
  return (
    areas.filter(sizeInView).sort((a, b) => sizeInView(b) - sizeInView(a))[0] ??
    (dialog ? scrollerOf(dialog, way) : page)
  );
}

/** Chrome sends scroll events with frames, and a background tab gets none. @param {Element} area */
function announceScroll(area) {
  const whole = area === document.scrollingElement;
  if (document.hidden) (whole ? document : area).dispatchEvent(new Event("scroll", { bubbles: whole }));
}

/** Returns whether it moved. @param {Element} area @param {string} way */
function shiftView(area, way) {
  const { scrollTop, scrollLeft, scrollHeight } = area;
  const [across, down] = [
    Math.min(area.clientWidth, innerWidth) * SCREENFUL,
    Math.min(area.clientHeight, innerHeight) * SCREENFUL,
  ];
  const top = { down, up: -down, bottom: scrollHeight, top: -scrollHeight }[way] ?? 0;
  area.scrollBy({ top, left: { right: across, left: -across }[way] ?? 0, behavior: "instant" });
  const moved = area.scrollTop !== scrollTop || area.scrollLeft !== scrollLeft;
  if (moved) announceScroll(area);
  return moved;
}

/** With no `way`, brings the element into view. @param {Element | null} element @param {string} way @param {Pause} pause */
async function scrollArea(element, way, pause) {
  if (!way) {
    element?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    return nextFrame();
  }
  if (document.contentType === "application/pdf")
    throw new PageError("Pie cannot scroll Chrome's PDF viewer. read_page has all of its text.");
  const area = scrollerOf(element, way);
  const moved = shiftView(area, way);
  await nextFrame();
  await pause();
  const { scrollTop, scrollLeft, scrollHeight, scrollWidth, clientHeight, clientWidth } = area;
  const [below, beside] = [scrollHeight - clientHeight - scrollTop, scrollWidth - clientWidth - scrollLeft];
  const atEnd = !moved || ({ down: below, bottom: below, right: beside, left: scrollLeft }[way] ?? scrollTop) < 1;
  effects.scrolled = { moved, at_end: atEnd };
  if (atEnd) effects.notes.push(moved ? "That is as far as it scrolls." : "It scrolls no further that way.");
  if (atEnd && document.hidden && /down|bottom/.test(way)) {
    effects.notes.push("Some lists load more only in a tab that is shown: activate_tab would show this one.");
  }
  return null;
}
