// The user's messages, Pie's answers, notices and widgets.

import { editMessage, retryMessage } from "../composer/composer.js";
import { fill, h } from "../dom.js";
import { call } from "../host.js";
import { fromHost, t } from "../i18n.js";
import { icon } from "../icons.js";
import { openSettings } from "../screens/settings.js";
import { button, copyButton, iconButton, notice } from "../ui.js";
import { drawNode } from "./markdown.js";
import { send, taskFor } from "./session.js";
import { drawReasoning } from "./steps.js";

const FIXED_IN_SETTINGS = ["no_model", "bad_key", "no_funds", "no_such_model", "wrong_url", "config", "vault"];
const RESUMABLE = ["interrupted", "stopped", "turn_limit"];

/** @param {Wire.UserItem} item */
export function drawUser(item) {
  const files = item.attachments.map((name) =>
    h("span", { class: "chip" }, icon("file"), h("span", { class: "clip" }, name)),
  );
  const edit = iconButton("edit", t("Edit and resend"), () => editMessage(item));
  edit.classList.add("when-idle");
  return h(
    "div",
    { class: "user" },
    files.length > 0 && h("div", { class: "chips" }, files),
    h(
      "div",
      { class: "said" },
      h(
        "div",
        { class: "tools" },
        copyButton(() => item.text),
        edit,
      ),
      h("p", { class: "bubble", dir: "auto" }, item.text),
    ),
  );
}

export class Answer {
  #reasoning = new Text();
  #thought = drawReasoning(this.#reasoning);
  #body = h("div", { class: "markdown", dir: "auto" });
  element = h("div", { class: "answer" }, this.#thought, this.#body);

  /** @param {Wire.AnswerItem} item @param {() => Wire.UserItem | undefined} asked */
  constructor(item, asked) {
    this.grow({ kept_nodes: 0, nodes: item.nodes, reasoning: item.reasoning, restarted: true });
    this.element.classList.toggle("streaming", item.streaming);
    if (item.streaming || !item.text) return;
    const retry = iconButton("retry", t("Answer again"), () => retryMessage(asked()));
    retry.classList.add("when-idle");
    this.element.append(
      h(
        "div",
        { class: "tools" },
        copyButton(() => item.text),
        retry,
      ),
    );
  }

  /** @param {Omit<Wire.AnswerGrew, "conversation" | "item">} change */
  grow({ kept_nodes, nodes, reasoning, restarted }) {
    if (restarted) this.#reasoning.data = "";
    this.#reasoning.appendData(reasoning);
    this.#thought.hidden = !this.#reasoning.length;
    while (this.#body.childNodes.length > kept_nodes) this.#body.lastChild?.remove();
    this.#body.append(...nodes.map(drawNode));
  }
}

/** @param {Wire.NoticeItem} item */
export function drawNotice({ level, text, code, until }) {
  const resume = () => call("ResumeTask", { task: taskFor(t("Carry on with the task.")) });
  const fixable = FIXED_IN_SETTINGS.includes(code);
  const offers = [
    fixable && button(t("Open Settings"), () => openSettings("models"), "primary"),
    RESUMABLE.includes(code) ? button(t("Resume"), resume) : level === "error" && button(t("Try again"), resume),
  ].filter(Boolean);
  // A provider's own words follow Pie's, on a line of their own.
  const whole = fromHost(text);
  const words =
    whole === text
      ? text
          .split("\n")
          .map((line) => fromHost(line))
          .join("\n")
      : whole;
  return notice(
    level,
    words,
    until !== null && countdown(until),
    offers.length > 0 && h("div", { class: "actions offers" }, offers),
  );
}

/** @param {number} until */
function countdown(until) {
  const element = h("span", { class: "hint", "aria-hidden": "true" });
  const tick = () => {
    const count = Math.ceil(until - Date.now() / 1000);
    element.textContent = count > 0 ? ` ${t("{count} s", { count })}` : "";
    if (count > 0) setTimeout(tick, 1000);
  };
  tick();
  return element;
}

/** @param {Wire.WidgetItem} item @param {string} conversation @param {HTMLElement} [shown] Kept until the new one is ready. */
export function drawWidget({ widget, data, text }, conversation, shown) {
  const element = shown ?? h("div", { class: "widget", "data-widget": widget });
  import(`../widgets/${widget}.js`)
    .then(({ render }) => render(data, { conversation, send }))
    // A conversation can outlive the widget that drew it.
    .catch((error) => {
      reportError(error);
      return h("p", { class: "hint" }, fromHost(text));
    })
    .then((content) => fill(element, content));
  return element;
}
