// What a task used, and the exact request that the model was sent.

import { usageLine } from "../chat/working.js";
import { fill, h, stylesheet } from "../dom.js";
import { call } from "../host.js";
import { locale, t } from "../i18n.js";
import { actions, button, code, copyButton, fold } from "../ui.js";

// An image is megabytes of base64. Copy gives it whole.
const LONG_DATA = /[A-Za-z0-9+/]{2000,}=*/g;

stylesheet(import.meta.resolve("./usage.css"));

/** @param {Wire.TaskUsage} usage @param {{conversation: string}} context */
export function render(usage, { conversation }) {
  const detail = t("Requests: {requests}. Tokens in: {input}. Tokens out: {output}.", {
    requests: usage.requests,
    input: usage.input.toLocaleString(locale),
    output: usage.output.toLocaleString(locale),
  });
  const sent = h("div", { class: "stack" });
  const show = async () => fill(sent, sentView(await call("GetSentRequest", { conversation })));
  fill(sent, actions(button(t("What was sent"), show)));
  const content = h("div", { class: "stack" }, h("p", null, usage.models.join(", "), h("br"), detail), sent);
  return h("div", { class: "usage" }, fold(usageLine(usage), content));
}

/** @param {Wire.SentRequest | null} request */
function sentView(request) {
  if (!request) return t("Pie no longer has that request.");
  const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}`);
  const body = JSON.stringify(JSON.parse(request.body), null, 1).replace(LONG_DATA, (data) => `${data.slice(0, 40)}…`);
  const title = h("span", { class: "grow" }, t("This conversation's latest request, without the key"));
  return [
    h(
      "div",
      { class: "sent-title" },
      title,
      copyButton(() => request.body),
    ),
    code([request.url, ...headers, "", body].join("\n")),
  ];
}
