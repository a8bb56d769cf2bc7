// What an element is, what it is called, and what it holds.

const CONTROL_ROLES = new Set(
  `button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider
  spinbutton switch tab textbox treeitem`.split(/\s+/),
);
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  ...Object.fromEntries(["submit", "reset", "button", "image"].map((type) => [type, "button"])),
  ...Object.fromEntries(["text", "email", "password", "tel", "url", "number"].map((type) => [type, "textbox"])),
  search: "searchbox",
  range: "slider",
};
const MAX_NAME_LENGTH = 200;
const MASK = "••••••";
/** Stays a password after "show password" changes its type. @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** The role of a control, or "" for anything else. @param {Element} element */
function roleOf(element) {
  const stated = element.getAttribute("role");
  if (stated && CONTROL_ROLES.has(stated) && element.localName !== "select") return stated;
  if (element instanceof HTMLInputElement)
    return element.type === "hidden" ? "" : (INPUT_ROLES[element.type] ?? element.type);
  switch (element.localName) {
    case "a":
      if (element.hasAttribute("href")) return "link";
      break;
    case "button":
    case "summary":
      return "button";
    case "select":
      return "select";
    case "textarea":
      return "textbox";
  }
  if (element.hasAttribute("contenteditable") && /** @type {HTMLElement} */ (element).isContentEditable)
    return "textbox";
  return listening.has(element) || element.hasAttribute("onclick") ? "clickable" : "";
}

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} */
function isNativeField(element) {
  return element.matches("select, textarea, input:not([type=submit], [type=reset], [type=button], [type=image])");
}

/** Whether it holds a value, as opposed to being pressed. @param {Element} element */
function isField(element) {
  return isNativeField(element) || /^(textbox|searchbox|combobox|slider|spinbutton)$/.test(roleOf(element));
}

/** The words that a person sees in an element, leaving out fields inside it. @param {Element} element */
function wordsIn(element) {
  let words = "";
  eachChild(element, (child) => {
    if (child instanceof Text) words += child.data;
    if (!(child instanceof Element) || isNativeField(child) || words.length > MAX_NAME_LENGTH) return;
    const { display, visibility } = getComputedStyle(child);
    if (display === "none" || visibility !== "visible" || child.localName === "style") return;
    const inner = child.getAttribute("aria-label") ?? child.getAttribute("alt") ?? wordsIn(child);
    words += display === "inline" && child.localName !== "br" ? inner : ` ${inner} `;
  });
  return words;
}

/** The accessible name, as in https://www.w3.org/TR/accname-1.2/#computation-steps. @param {Element} element */
function nameOf(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const labelledBy = element
    .getAttribute("aria-labelledby")
    ?.split(/\s+/)
    .flatMap((id) => root.getElementById(id) ?? []);
  const field = isField(element);
  const labels = field && /** @type {HTMLInputElement} */ (element).labels;
  const name =
    squeeze(labelledBy?.map(wordsIn).join(" ") ?? "") ||
    squeeze(element.getAttribute("aria-label") ?? "") ||
    squeeze(labels ? [...labels].map(wordsIn).join(" ") : field ? "" : wordsIn(element)) ||
    (!field && element instanceof HTMLInputElement && (element.value || element.alt || element.type)) ||
    element.getAttribute("placeholder") ||
    element.getAttribute("title") ||
    element.getAttribute("name") ||
    "";
  return squeeze(name).slice(0, MAX_NAME_LENGTH);
}

/** @param {Element} element @returns {Wire.ElementFacts["sensitive"]} */
function sensitivityOf(element) {
  if (!(element instanceof HTMLInputElement) || !/^(textbox|searchbox|combobox)$/.test(roleOf(element))) return null;
  if (element.type === "password") passwordFields.add(element);
  const hints = `${element.autocomplete} ${element.name} ${element.id} ${nameOf(element)}`.replaceAll("_", " ");
  if (passwordFields.has(element) || /passw(or)?d|passphrase|密码/i.test(hints)) return "password";
  if (/\bcc-(number|csc|exp)|card.?(number|no\b)|\b(cvv|cvc|iban)\b|security code|卡号|安全码/i.test(hints))
    return "payment";
  if (/one.time|\b(t?otp|2fa|mfa)\b|verification code|验证码/i.test(hints)) return "code";
  return element.type === "email" || /e-?mail|邮箱/i.test(hints) ? "email" : null;
}

/** What a field holds. Secrets are masked here, so they never leave the page. @param {Element} element */
function heldValue(element) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (!isNativeField(element))
    return element.getAttribute("aria-valuenow") ?? /** @type {HTMLElement} */ (element).innerText.trim();
  const secret = ![null, "email"].includes(sensitivityOf(element) ?? null);
  return secret && element.value ? MASK : element.value;
}

/** Null for anything that cannot be checked. @param {Element} element */
function isChecked(element) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) return element.checked;
  const state = element.getAttribute("aria-checked");
  return state === null ? null : state === "true";
}

/** @param {Element} element */
function isDisabled(element) {
  return element.matches(":disabled, [aria-disabled=true]");
}
