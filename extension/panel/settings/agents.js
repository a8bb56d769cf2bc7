import { fill, h } from "../dom.js";
import { call, listen, whenReady } from "../host.js";
import { t } from "../i18n.js";
import { actions, button, iconButton, list, row, select } from "../ui.js";
import { deleteButton, paged } from "./common/parts.js";

/** @import { Pages } from "./common/parts.js" */

export const title = t("Agents");
export const topic = t("Assistant");
export const mark = "agent";
export const order = 12;

const BEST_AGENT = "auto";
const NO_AGENT = "none";

export const render = () => paged(overview);

/** The composer's picker. It is empty while there are no agents. @param {(agent: string | null) => void} onChange */
export function renderAgentPicker(onChange) {
  const holder = h("span", { class: "agent-picker", hidden: true });
  let chosen = "";
  const choose = (/** @type {string} */ value) => {
    chosen = value;
    onChange(value || NO_AGENT);
  };
  const draw = (/** @type {Wire.Agent[]} */ agents) => {
    /** @type {Array<[string, string]>} */
    const options = [
      ["", t("No agent")],
      [BEST_AGENT, t("Best agent")],
    ];
    for (const { name } of agents) options.push([name, name]);
    if (chosen && !(agents.length && options.some(([value]) => value === chosen))) choose("");
    holder.hidden = !agents.length;
    fill(holder, agents.length > 0 && Object.assign(select(options, chosen, choose), { ariaLabel: t("Agent") }));
  };
  listen("AgentsChanged", ({ agents }) => draw(agents));
  // The panel itself reports a host that cannot be reached.
  whenReady(() => call("ListAgents", {}).then(draw, () => {}));
  return holder;
}

/** @param {Pages} pages */
async function overview(pages) {
  const edit = async (/** @type {Wire.Agent | null} */ agent) =>
    pages.open(await (await import("./agents/editor.js")).agentEditor(agent, pages));
  const rows = (await call("ListAgents", {})).map((agent) =>
    row(
      agent.name,
      h("span", { class: "two-lines" }, agent.description),
      iconButton("edit", t("Edit {name}", { name: agent.name }), () => edit(agent)),
      deleteButton(agent.name, () => call("DeleteAgent", { name: agent.name }), pages),
    ),
  );
  const about = t("An agent is a model, docs, skills and tools for one kind of work. Pie works well without any.");
  return [
    h("p", { class: "hint" }, about),
    list(rows, t("No agents yet.")),
    actions(button(t("New agent"), () => edit(null), "primary")),
  ];
}
