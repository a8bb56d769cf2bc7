// Describing elements for a script, and reporting what the user does while a recording is on.

const RECORDED_ROWS = "tr, li, article, [role=row], [role=listitem]";
const RECORDED_SECTIONS =
  "fieldset, section, form, dialog, [role=group], [role=radiogroup], [role=dialog], [role=region]";
const RECORDED_HEADINGS = "legend, h1, h2, h3, h4, h5, h6, [role=heading]";
const LONGEST_LANDMARK = 60;

/** Words that tell the element from any look-alike, and that the page's data does not change. @param {Element} element */
function landmarkContext(element) {
  const [role, name] = [roleOf(element), nameOf(element)];
  if (/^(option|menuitem|tab)/.test(role)) return "";
  const twins = [...document.querySelectorAll(element.localName)].filter(
    (other) => other !== element && isRendered(other) && roleOf(other) === role && nameOf(other) === name,
  );
  const row = nearest(parentOf(element), (at) => at.matches(RECORDED_ROWS));
  const ofRow = row && role !== "radio" && !row.closest("nav li") ? leadingWords(row, element) : "";
  if (ofRow && ofRow !== name) return ofRow;
  for (const box of lineage(parentOf(element))) {
    if (box === document.body || twins.some((twin) => box.contains(twin))) break;
    if (!twins.length && !box.matches(RECORDED_SECTIONS)) continue;
    const heading = box.querySelector(RECORDED_HEADINGS);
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
  const { role, name, sensitive, submits } = factsOf(element);
  const within = landmarkContext(element);
  return { role: role === "text" ? "" : role, name, within, sensitive, submits: !!submits, verbatim: false };
}

answer("DescribeElement", ({ ref }) => landmarkOf(elementFor(ref)));

/** @param {Wire.RecordedStep["kind"]} kind @param {Element} element @param {Wire.RecordedStep["value"]} [value] */
function reportStep(kind, element, value = "") {
  const before = self === top ? pageState({ text: "", typed: [], with_lines: true }) : null;
  report("step", { kind, target: landmarkOf(element), value, before });
}

/** The field that has been typed into, and not reported yet. @type {Element | null} */
let editedField = null;

function reportEdit() {
  const field = editedField;
  editedField = null;
  if (!field) return;
  const checked = isChecked(field);
  if (checked !== null) return reportStep("fill", field, checked);
  if (field instanceof HTMLSelectElement) {
    const chosen = [...field.selectedOptions].map((option) => option.label);
    return reportStep("fill", field, field.multiple ? chosen : (chosen[0] ?? ""));
  }
  // A password becomes a saved secret. Card numbers and codes never leave the page.
  const withheld = /payment|code/.test(sensitivityOf(field) ?? "");
  const value = isNativeField(field) ? field.value : /** @type {HTMLElement} */ (field).innerText;
  reportStep("fill", field, withheld ? "" : value);
}

/** @param {Event} event */
function recordEvent(event) {
  const source = event.composedPath()[0];
  if (!event.isTrusted || !(source instanceof Element)) return;
  if (event.type === "input") {
    if (editedField !== source) reportEdit();
    editedField = source;
    if (source.matches("input[type=file]")) {
      editedField = null;
      report("step", { kind: "call", tool: "upload" });
    } else if (source instanceof HTMLSelectElement || isChecked(source) !== null) reportEdit();
  } else if (event instanceof KeyboardEvent) {
    const inTextBox = source instanceof HTMLInputElement && isField(source);
    const sends = inTextBox || (isField(source) && (event.ctrlKey || event.metaKey));
    if (event.key !== "Enter" || event.isComposing || !sends) return;
    reportEdit();
    // In a form with a button, the browser turns Enter into a click on it.
    const form = formOf(source);
    if (!(inTextBox && form && controlsOf(form).some(isSubmitButton)))
      reportStep("press_key", source, inTextBox ? "Enter" : "Control+Enter");
  } else if (event.type === "click") {
    reportEdit();
    hearListeners(document);
    const control = nearest(source, (at) => roleOf(at) !== "" || at instanceof HTMLLabelElement);
    // A click on a native field only leads up to its input event.
    const leadsUp = (/** @type {Element} */ at) =>
      at instanceof HTMLLabelElement ||
      at.matches("input[type=checkbox], input[type=radio], input[type=file], select, option") ||
      (isField(at) && !at.matches("[readonly], [role=combobox]:not(input)"));
    if (control && !leadsUp(control)) reportStep("click", control);
  } else reportEdit();
}

answer("WatchUser", ({ on }) => {
  for (const type of ["input", "keydown", "click", "focusout", "pagehide"]) {
    if (on) addEventListener(type, recordEvent, true);
    else removeEventListener(type, recordEvent, true);
  }
  if (!on) reportEdit();
});
