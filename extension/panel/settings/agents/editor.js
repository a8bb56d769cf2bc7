import { h } from "../../dom.js";
import { call } from "../../host.js";
import { t } from "../../i18n.js";
import { field, form, toggle } from "../../ui.js";
import { checklist, editorActions } from "../skills/parts.js";

const META_TOOLS = ["list_skills", "create_skill", "update_skill", "delete_skill"];

/** @param {Wire.Agent | null} agent @param {import("../skills/parts.js").Pages} pages */
export async function agentEditor(agent, pages) {
  const [shelf, allDocs] = await Promise.all([call("ListSkills", {}), call("ListDocs", {})]);
  const name = h("input", { required: true, value: agent?.name ?? "" });
  const description = h("textarea", { rows: 3, value: agent?.description ?? "" });
  const provider = h("input", { value: agent?.provider ?? "" });
  const model = h("input", { value: agent?.model ?? "" });
  const optional = allDocs.filter((doc) => !doc.always).map((doc) => doc.name);
  const docs = checklist(t("Docs"), optional, agent?.docs ?? [], t("Write docs in Settings, Docs and profile."));
  const skillNames = shelf.skills.map((skill) => skill.name);
  const skills = limit(t("Only some skills"), t("Skills"), skillNames, agent?.skills);
  const tools = limit(t("Only some tools"), t("Tools"), [...shelf.tools, ...META_TOOLS], agent?.tools);

  async function save() {
    const edited = {
      name: name.value,
      description: description.value,
      provider: provider.value || null,
      model: model.value || null,
      docs: docs.chosen(),
      skills: skills.chosen(),
      tools: tools.chosen(),
    };
    await call("SaveAgent", { agent: edited, replaces: agent?.name ?? null });
    await pages.back();
  }

  return form(
    save,
    field(t("Name"), name),
    field(t("Description"), description, t("What it is for. Pie goes by this when it picks the best agent.")),
    field(t("Provider"), provider),
    field(t("Model"), model),
    docs.element,
    skills.elements,
    tools.elements,
    editorActions(pages),
  );
}

/**
 * A checklist behind a switch. While the switch is off, everything is allowed.
 * @param {string} label @param {string} legend @param {string[]} options @param {string[] | null | undefined} chosen
 */
function limit(label, legend, options, chosen) {
  const choices = checklist(legend, options, chosen ?? []);
  choices.element.hidden = !chosen;
  const power = toggle(label, Boolean(chosen), (on) => choices.element.toggleAttribute("hidden", !on));
  return { elements: [power, choices.element], chosen: () => (choices.element.hidden ? null : choices.chosen()) };
}
