// Getting at the rest of a list: scrolling it, and finding its Next control.

const NEXT_WORDS = /^(next( page)?|older( posts)?|weiter|suivant|siguiente|下一?页|後頁|次へ)?\s*[›»→>❯]?$/i;
const MORE_WORDS = /^((load|show|view|see) more( (results|items|rows))?|加载更多|显示更多|查看更多)[.…\s]*$/i;

/** The list's rows from top to bottom, which in a recycling list is not their order in the document. @param {PageList} list */
function placedRows(list) {
  const scroller = scrollerOf(parentOf(list.items[0]), "down");
  const origin =
    (scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top) - scroller.scrollTop;
  const rows = list.items.map((item) => {
    const box = (item.getClientRects().length ? item : (childElements(item)[0] ?? item)).getBoundingClientRect();
    return { item, top: box.top - origin, height: box.height };
  });
  // Spare nodes are parked out of reach.
  return { scroller, rows: rows.filter(({ top, height }) => top + height > 0).sort((a, b) => a.top - b.top) };
}

/** @param {PageList} list */
function nextControl(list) {
  const inList = new Set(list.items);
  const usable = [
    ...document.querySelectorAll("a[href], button, [role=button], [role=link], input[type=button]"),
  ].filter(
    (control) =>
      !nearest(control, (at) => inList.has(at)) &&
      isRendered(control) &&
      !isDisabled(control) &&
      !control.closest(".disabled, [aria-disabled=true]") &&
      formSubmittedBy(control)?.method !== "post",
  );
  const follows = (/** @type {Element} */ control) =>
    list.items[0].compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING;
  const controls = [...usable.filter(follows), ...usable.filter((control) => !follows(control)).reverse()];
  const named = controls.map((control) => ({ control, name: nameOf(control).replace(/^go to /i, "") }));
  const current = [...document.querySelectorAll("[aria-current], .this-page, .current, .active, .selected")]
    .map((marked) => squeeze(marked.textContent ?? ""))
    .find((text) => /^\d+$/.test(text));
  const found =
    named.find(({ control }) => control.matches("[rel~=next]")) ??
    named.find(({ name }) => /\p{L}/u.test(name) && (NEXT_WORDS.test(name) || MORE_WORDS.test(name))) ??
    named.find(({ name }) => current && name.replace(/^page /i, "") === String(Number(current) + 1)) ??
    // » often means the last page, so it counts only where there are no page numbers.
    named.find(({ name }) => /^[›→>❯]$/.test(name)) ??
    named.find(({ name }) => !current && name === "»");
  return found ? factsOf(found.control).ref : null;
}

answer("ReadList", async ({ key, after }) => {
  const find = () => listsOnPage().find((list) => list.key === key);
  let list = find();
  if (!list) return null;
  const { scroller, rows } = placedRows(list);
  const from = scroller.scrollTop;
  // The last row stays in view, so that each reading overlaps the one before.
  const to = after === null ? 0 : Math.max(rows.at(-1)?.top ?? 0, from + scroller.clientHeight / 2);
  if (Math.abs(Math.min(to, scroller.scrollHeight - scroller.clientHeight) - from) >= 1) {
    await asAction({ accept: [], reply: null, covers: [] }, async () => {
      scroller.scrollTo({ top: to, behavior: "instant" });
      // A tab that is not shown gets no scroll events.
      const listener = scroller === document.scrollingElement ? document : scroller;
      if (document.hidden) listener.dispatchEvent(new Event("scroll", { bubbles: listener === document }));
      await nextFrame();
      await nextFrame();
      return () => [];
    });
    list = find();
    if (!list) return null;
  }
  const { read } = list;
  return {
    rows: placedRows(list)
      .rows.filter(({ top }) => after === null || top >= after)
      .map(({ item, top }) => ({ top, cells: read(item) })),
    moved: Math.abs(scroller.scrollTop - from) >= 1,
    hidden: document.hidden,
    next: nextControl(list),
  };
});
