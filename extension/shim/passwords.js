// Notes which fields have been passwords, so that one stays masked if the user showed it before Pie came.
// It keeps no values.

(() => {
  const { wrap } = window.pieShim;
  const noted = new WeakSet();

  /** The content script asks by sending an event to a field. @param {HTMLInputElement} field */
  function note(field) {
    if (noted.has(field)) return;
    noted.add(field);
    field.addEventListener("pie:password", (event) => event.preventDefault());
    // Some pages swap the field for a plain one.
    field.parentNode?.addEventListener("pie:password", (event) => {
      if (field.value && /** @type {HTMLInputElement} */ (event.target).value === field.value) event.preventDefault();
    });
  }

  new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === "password" && target instanceof HTMLInputElement) note(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  addEventListener(
    "input",
    (event) => {
      const [field] = event.composedPath();
      if (field instanceof HTMLInputElement && field.type === "password") note(field);
    },
    true,
  );

  // Neither of those reaches into a closed shadow root.
  const property = /** @type {PropertyDescriptor} */ (
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "type")
  );
  wrap(property, "set", (native, field, args) => {
    if (field.type === "password") note(field);
    return Reflect.apply(native, field, args);
  });
  Object.defineProperty(HTMLInputElement.prototype, "type", property);
})();
