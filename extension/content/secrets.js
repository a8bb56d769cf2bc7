// Passwords, card numbers and one-time codes, whose values never leave the page.

const MASK = "••••••";
// A shorter value would match ordinary words and numbers.
const SHORTEST_ECHO = 6;
const SPLIT_CODE_BOXES = 4;
/** Stays a password after "show password" changes its type. @type {WeakSet<Element>} */
const passwordFields = new WeakSet();
/** The last value of each secret field, to mask wherever the page repeats it. @type {Map<Element, string>} */
const secretValues = new Map();

/** @param {string} value */
function isCardNumber(value) {
  const digits = value.replace(/[ -]/g, "");
  if (!/^[2-6]\d{14,18}$/.test(digits)) return false;
  const doubled = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return doubled.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/** The shim cancels the event if it saw the field as a password, which may be before Pie came. @param {HTMLInputElement} field */
function wasPassword(field) {
  const masked =
    field.type === "password" || getComputedStyle(field).getPropertyValue("-webkit-text-security") !== "none";
  if (masked || !field.dispatchEvent(new Event("pie:password", { bubbles: true, cancelable: true })))
    passwordFields.add(field);
  return passwordFields.has(field);
}

/** @param {Element} element @returns {Wire.ElementFacts["sensitive"]} */
function sensitivityOf(element) {
  if (
    !(element instanceof HTMLInputElement) ||
    !/^(textbox|searchbox|combobox|spinbutton)$/.test(statedRole(element))
  ) {
    return null;
  }
  const hints = `${element.getAttribute("autocomplete")} ${element.name} ${element.id} ${nameOf(element)}`
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ");
  if (wasPassword(element) || /pass ?(w(or)?d|phrase|code)|\bpwd\b|密码|口令/i.test(hints)) return "password";
  const payment = /\bcc.?(num|csc|exp)|card.?(num|no\b)|\b(cvv|cvc)2?\b|\biban\b|security code|卡号|安全码/i;
  if (payment.test(hints) || isCardNumber(element.value)) return "payment";
  const code = /one.?time|\b(t?otp|2 ?fa|mfa)\b|(verification|authenticat\w+|sms|recovery|backup) code|验证码|动态码/i;
  const boxes = element.maxLength === 1 && element.parentElement?.parentElement?.querySelectorAll("[maxlength='1']");
  if (code.test(hints) || (boxes && boxes.length >= SPLIT_CODE_BOXES && boxes.length <= 2 * SPLIT_CODE_BOXES))
    return "code";
  return element.type === "email" || /e-?mail|邮箱/i.test(hints) ? "email" : null;
}

/** @param {Element} element */
function isSecretField(element) {
  const kind = sensitivityOf(element);
  if (!kind || kind === "email") return false;
  const { value } = /** @type {HTMLInputElement} */ (element);
  if (value.length >= SHORTEST_ECHO) secretValues.set(element, value);
  return true;
}

/** "Show password" may hide the field and print its value elsewhere, so hidden fields count too. */
function noteSecrets() {
  for (const field of document.querySelectorAll("input")) {
    if (field.value.length >= SHORTEST_ECHO && field.type !== "hidden") isSecretField(field);
  }
}

/** @param {string} text */
function withoutSecrets(text) {
  for (const value of secretValues.values()) {
    const inQuery = new URLSearchParams({ "": value }).toString().slice(1);
    for (const form of [value, inQuery]) text = text.replaceAll(form, MASK);
  }
  return text;
}
