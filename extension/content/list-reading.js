// Getting at the rest of a list: scrolling it, and finding the controls that turn its pages.

const NEXT_WORDS = /^(next( page)?|older( posts)?|weiter|suivant|siguiente|下一?页|後頁|次へ)?\s*[›»→>❯]?$/i;
const MORE_WORDS = /^((load|show|view|see) more( (results|items|rows))?|加载更多|显示更多|查看更多)[.…\s]*$/i;
const PREVIOUS_WORDS = /^[‹«←<❮]?\s*(prev(ious)?( page)?|newer( posts)?|précédent|anterior|上一?页|前へ)$|^[‹<❮]$/i;
const FIRST_WORDS = /^«?\s*(first( page)?|第一页)$/i;

/** @typedef {{control: Element, name: string}} PagerControl */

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

/** The controls around a list: those after it, and then those before, each from the nearest. @param {PageList} list @returns {PagerControl[]} */
function controlsAround(list) {
  const inList = new Set(list.items);
  const roots = new Set([/** @type {Document} */ (list.box.getRootNode()), document]);
  const controls = [...roots]
    .flatMap((root) => [...root.querySelectorAll("a[href], button, [role=button], [role=link], input[type=button]")])
    .filter((at) => !nearest(at, (around) => inList.has(around)) && isRendered(at))
    .filter((control) => formSubmittedBy(control)?.method !== "post");
  const follows = (/** @type {Element} */ control) => precedes(list.items[0], control);
  return [...controls.filter(follows), ...controls.filter((control) => !follows(control)).reverse()].map((control) => ({
    control,
    name: nameOf(control).replace(/^go to /i, ""),
  }));
}

/** The refs of the controls that lead on, and back towards the first page. @param {PageList} list */
function pagerOf(list) {
  const all = controlsAround(list);
  const usable = all.filter(
    ({ control }) => !isDisabled(control) && !control.closest(".disabled, [aria-disabled=true]"),
  );
  const current = Number(
    [...document.querySelectorAll("[aria-current], .this-page, .current, .active, .selected")]
      .map((marked) => squeeze(marked.textContent ?? ""))
      .find((text) => /^\d+$/.test(text)) ?? 0,
  );
  const named = (/** @type {RegExp} */ words) => usable.find(({ name }) => words.test(name));
  const numbered = (/** @type {number} */ page) => named(new RegExp(`^(page )?${page}$`, "i"));
  const next =
    usable.find(({ control }) => control.matches("[rel~=next]")) ??
    usable.find(({ name }) => /\p{L}/u.test(name) && (NEXT_WORDS.test(name) || MORE_WORDS.test(name))) ??
    (current ? numbered(current + 1) : null) ??
    named(/^[›→>❯]$/) ??
    // » often means the last page, so it counts only where there are no page numbers.
    (current ? null : named(/^»$/));
  const previous = named(PREVIOUS_WORDS) ?? (current > 1 ? numbered(current - 1) : null);
  // A lone "Previous" may leave a form's last step.
  const isPager =
    current || /page|页/i.test(previous?.name ?? "") || all.some(({ name }) => name && NEXT_WORDS.test(name));
  const back = previous && isPager && current !== 1 && (named(FIRST_WORDS) ?? ((current && numbered(1)) || previous));
  return { next: next ? factsOf(next.control).ref : null, back: back ? factsOf(back.control).ref : null };
}

/** Scrolls, and waits for what that loads or draws. @param {Element} scroller @param {{top?: number, left?: number}} to */
async function scrollAndSettle(scroller, { top = scroller.scrollTop, left = scroller.scrollLeft }) {
  const down = Math.min(top, scroller.scrollHeight - scroller.clientHeight) - scroller.scrollTop;
  if (Math.abs(down) < 1 && Math.abs(left - scroller.scrollLeft) < 1) return;
  await asAction({ accept: [], reply: null, covers: [] }, async () => {
    scroller.scrollTo({ top, left, behavior: "instant" });
    announceScroll(scroller);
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
