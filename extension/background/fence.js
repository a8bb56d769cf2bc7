// Stops a watched tab's navigations, redirects included, before they reach an origin outside the task.

const { declarativeNetRequest: rules } = chrome;
// Below this, session rules are other files' to use.
const FIRST_RULE = 1000;

/** @type {Map<number, {key: string, ids: number[]}>} */
const fences = new Map();
let lastRule = FIRST_RULE;
// Session rules outlive the worker, and with it the task that they were for.
let updated = rules
  .getSessionRules()
  .then((old) => rules.updateSessionRules({ removeRuleIds: old.map(({ id }) => id).filter((id) => id >= FIRST_RULE) }));

/** @param {chrome.declarativeNetRequest.UpdateRuleOptions} change */
function update(change) {
  updated = updated.catch(() => {}).then(() => rules.updateSessionRules(change));
  return updated;
}

/** @param {Wire.WatchTab} request */
export function fence({ tab, origins, loading }) {
  const key = `${loading} ${origins}`;
  const before = fences.get(tab);
  if (before?.key === key) return updated;
  const sites = origins.filter((origin) => /^https?:/.test(origin) && URL.canParse(origin));
  // What the user types in the address bar has no initiator, so it is never stopped.
  const initiatorDomains = [
    ...sites.map((origin) => new URL(origin).hostname),
    ...(loading ? [chrome.runtime.id] : []),
  ];
  /** @param {"allow" | "block"} type @param {object} condition */
  const rule = (type, condition) =>
    /** @type {chrome.declarativeNetRequest.Rule} */ ({
      id: ++lastRule,
      priority: type === "allow" ? 2 : 1,
      action: { type },
      condition: { tabIds: [tab], resourceTypes: ["main_frame"], ...condition },
    });
  const addRules = initiatorDomains.length
    ? [
        rule("block", { urlFilter: "|http", initiatorDomains }),
        ...sites.map((origin) => rule("allow", { urlFilter: `|${origin}/` })),
      ]
    : [];
  fences.set(tab, { key, ids: addRules.map(({ id }) => id) });
  return update({ removeRuleIds: before?.ids ?? [], addRules });
}

/** @param {number} tab */
export function unfence(tab) {
  const removeRuleIds = fences.get(tab)?.ids ?? [];
  fences.delete(tab);
  return update({ removeRuleIds });
}

/** Whether the fence, and not another extension, is what blocked this address. @param {number} tab @param {string} origin */
export function isFencedOut(tab, origin) {
  const key = fences.get(tab)?.key;
  return key !== undefined && !key.split(/[ ,]/).includes(origin);
}
