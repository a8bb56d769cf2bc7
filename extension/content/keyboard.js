// Typing and pressing keys.

/** Replaces what the field holds. @param {Element} element @param {string} text */
function typeInto(element, text) {
  aimAt(element);
  /** @type {HTMLElement} */ (element).focus();
  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : null;
  if (field?.readOnly) throw new PageError(`"${nameOf(element)}" is read-only.`);
  if (field) field.select();
  else getSelection()?.selectAllChildren(element);
  if (!document.execCommand(text ? "insertText" : "delete", false, text) && field) {
    field.value = text;
    field.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
    field.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

/** @param {Element} element @param {string} key */
function pressKey(element, key) {
  const init = { key, bubbles: true, cancelable: true, composed: true };
  if (element.dispatchEvent(new KeyboardEvent("keydown", init)) && key === "Enter") {
    const form = element instanceof HTMLInputElement && isField(element) && element.form;
    if (form) form.requestSubmit(/** @type {HTMLElement | undefined} */ (controlsOf(form).find(isSubmitButton)));
    else if (!isField(element)) /** @type {HTMLElement} */ (element).click();
  }
  element.dispatchEvent(new KeyboardEvent("keyup", init));
}
