// Chrome lets a page download one file for each real click, and Pie's clicks are not real. So the sites of a
// task may download several, for as long as it is watching their tab.

const { automaticDownloads } = chrome.contentSettings;

/** @type {Map<number, string[]>} */
const sitesByTab = new Map();
/** @type {string[]} */
let allowed = [];
// These settings outlive the worker, and with it the task that they were for.
let applied = automaticDownloads.clear({});

async function apply() {
  const wanted = [...new Set([...sitesByTab.values()].flat())];
  // Chrome can only clear them all.
  if (allowed.some((site) => !wanted.includes(site))) {
    allowed = [];
    await automaticDownloads.clear({});
  }
  const fresh = wanted.filter((site) => !allowed.includes(site));
  allowed = wanted;
  await Promise.all(fresh.map(allow));
}

/** A site that the user has blocked stays blocked. @param {string} origin */
async function allow(origin) {
  const { protocol, hostname, port } = new URL(origin);
  // A pattern with no port would match every port.
  const primaryPattern = `${protocol}//${hostname}:${port || (protocol === "https:" ? 443 : 80)}/*`;
  const { setting } = await automaticDownloads.get({ primaryUrl: origin });
  if (setting === "ask") await automaticDownloads.set({ primaryPattern, setting: "allow" });
}

/** With no origins, the tab's sites are as they were. @param {number} tab @param {string[]} origins */
export function allowDownloads(tab, origins) {
  const sites = origins.filter((origin) => /^https?:/.test(origin));
  if (sites.length) sitesByTab.set(tab, sites);
  else sitesByTab.delete(tab);
  // Without it only a second download fails, and the action that wanted it says so.
  applied = applied.then(apply).catch(() => {});
  return applied;
}
