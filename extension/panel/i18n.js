// English is the source language. Each catalogue in zh/ maps "English with {name}" to Chinese.

import { CATALOGUES } from "../shared/panel-parts.js";

export const PLACEHOLDER = /\{(\w+)\}/g;

// A browser with no Chinese menus of its own, as on Debian, still has a preferred language.
const preferred = [chrome.i18n.getUILanguage(), navigator.language];
export const language = preferred.some((tag) => tag.startsWith("zh")) ? "zh-CN" : "en";
/** For dates and numbers. */
export const locale = language === "en" ? navigator.languages.find((tag) => tag.startsWith("en")) || "en" : language;

/** @param {string} name @returns {Promise<Array<[string, string]>>} */
const load = async (name) => Object.entries(await (await fetch(new URL(`zh/${name}`, import.meta.url))).json());
export const catalogue = new Map(language === "en" ? [] : (await Promise.all(CATALOGUES.map(load))).flat());

/** @param {string} source @param {Record<string, unknown>} [values] */
export function t(source, values = {}) {
  const text = catalogue.get(source) ?? source;
  return text.replace(PLACEHOLDER, (whole, name) => (Object.hasOwn(values, name) ? String(values[name]) : whole));
}

/** @param {number} time Unix time. */
export const longDate = (time) => new Date(time * 1000).toLocaleDateString(locale, { dateStyle: "medium" });
