// Describing an element in the words by which a script finds it again.

const RECORDED_SECTIONS =
  "fieldset, section, form, dialog, [role=group], [role=radiogroup], [role=dialog], [role=region]";
const LONGEST_LANDMARK = 60;

/** Words that tell the element from any look-alike, and that the page's data does not change. @param {Element} element */
function landmarkContext(element) {
  const [role, name] = [roleOf(element), nameOf(element)];
  if (/^(option|menuitem|tab)/.test(role)) return "";
  const row = nearest(parentOf(element), (at) => at.matches(RECORD_LIKE));
  const ofRow = row && role !== "radio" && !row.closest("nav li") ? leadingWords(row, element) : "";
  if (ofRow && ofRow !== name) return ofRow;
  const twins = [...document.querySelectorAll(element.localName)].filter(
    (other) => other !== element && once(isRendered, other) && roleOf(other) === role && nameOf(other) === name,
  );
  for (const box of lineage(parentOf(element))) {
    if (box === document.body || twins.some((twin) => box.contains(twin))) break;
    if (!twins.length && !box.matches(RECORDED_SECTIONS)) continue;
    const heading = box.querySelector(`legend, ${HEADING_LIKE}`);
    const precedes = heading && heading.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING;
    const owns = precedes && (heading.parentElement?.closest(RECORDED_SECTIONS) ?? box).contains(element);
    const title = owns ? squeeze(wordsIn(heading)) : "";
    if (title && title.length <= LONGEST_LANDMARK && (twins.length || !/\d/.test(title))) return title;
    const isLastOwnBox = twins.some((twin) => parentOf(box)?.contains(twin));
    if (isLastOwnBox) return leadingWords(box, element);
  }
  return "";
}

/** @param {Element} element @returns {Wire.Landmark} */
function landmarkOf(element) {
  const { role, name, caption, link, sensitive } = factsOf(element, false);
  const submits = !!submissionBy(element);
  const place = { within: landmarkContext(element), caption, link: link?.href ?? "" };
  return { ...landmarkSaying(name), ...place, role: role === "text" ? "" : role, sensitive, submits };
}

/** Whatever has these words, of any role. @param {string} name @returns {Wire.Landmark} */
function landmarkSaying(name) {
  return { role: "", name, within: "", caption: "", link: "", sensitive: null, submits: false, verbatim: false };
}

answer("DescribeElements", ({ refs }) => whileStill(() => refs.map((ref) => landmarkOf(elementFor(ref)))));
