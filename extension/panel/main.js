import { SERVICES } from "../shared/panel-parts.js";
import { h } from "./dom.js";
import { language, t } from "./i18n.js";
import { openSettings } from "./screens/settings.js";
import { iconButton } from "./ui.js";

document.documentElement.lang = language;
const settings = iconButton("settings", t("Settings"), () => openSettings());
settings.id = "settings";
document.body.append(h("div", { class: "screen" }, h("header", { class: "bar" }, h("h1", null, "Pie"), settings)));
for (const service of SERVICES) import(`./services/${service}`);
