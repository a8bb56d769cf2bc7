// Reading a list, and getting at the rest of it by scrolling.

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

/**
 * Scrolls, and waits for what that loads or draws.
 * @param {Element} scroller @param {{top?: number, left?: number}} to
 * @param {() => boolean} [isRedrawn] With it, the page is told at once, and frames are waited for only if it needs them.
 */
async function scrollAndSettle(scroller, { top = scroller.scrollTop, left = scroller.scrollLeft }, isRedrawn) {
  const down = Math.min(top, scroller.scrollHeight - scroller.clientHeight) - scroller.scrollTop;
  if (Math.abs(down) < 1 && Math.abs(left - scroller.scrollLeft) < 1) return;
  await asAction({ accept: [], reply: null, covers: [] }, async (pause) => {
    scroller.scrollTo({ top, left, behavior: "instant" });
    announceScroll(scroller);
    if (isRedrawn && !document.hidden) {
      scroller.dispatchEvent(new Event("scroll"));
      await pause();
      if (isRedrawn()) return () => [];
    }
    await nextFrame();
    await nextFrame();
    return () => [];
  });
}

answer("ReadList", async ({ key, after, across }) => {
  const find = () => listsOnPage().find((list) => list.key === key);
  let list = find();
  if (!list) return null;
  const { scroller, rows } = placedRows(list);
  const from = scroller.scrollTop;
  // The last row stays in view, so that each reading overlaps the one before.
  const top = after === null ? 0 : Math.max(rows.at(-1)?.top ?? 0, from + scroller.clientHeight / 2);
  await scrollAndSettle(scroller, { top });
  list = find();
  if (!list) return null;
  across ??= await hasUndrawnColumns(list);
  const isNew = (/** @type {{top: number}} */ row) => after === null || row.top >= after;
  const { read } = list;
  const atEnd = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop < 1;
  return {
    rows: across
      ? (await readAcross(list)).filter(isNew)
      : whileStill(() =>
          placedRows(list)
            .rows.filter(isNew)
            .map(({ item, top }) => ({ top, cells: read(item) })),
        ),
    across,
    scrolls_on: !atEnd && (after === null || Math.abs(scroller.scrollTop - from) >= 1),
    hidden: document.hidden,
    ...whileStill(() => pagerOf(list)),
  };
});
