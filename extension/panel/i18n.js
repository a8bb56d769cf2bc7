// English is the source language. Each catalogue in zh/ maps "English with {name}" to Chinese.

import { CATALOGUES } from "../shared/panel-parts.js";

const PLACEHOLDER = /\{(\w+)\}/g;
const UNMISTAKABLE = 20;

// A browser with no Chinese menus of its own, as on Debian, still has a preferred language.
const preferred = [chrome.i18n.getUILanguage(), navigator.language];
export const language = preferred.some((tag) => tag.startsWith("zh")) ? "zh-CN" : "en";
/** For dates and numbers. */
export const locale = language === "en" ? navigator.languages.find((tag) => tag.startsWith("en")) || "en" : language;

/** @param {string} name @returns {Promise<Array<[string, string]>>} */
const load = async (name) => Object.entries(await (await fetch(new URL(`zh/${name}`, import.meta.url))).json());
const catalogue = new Map(language === "en" ? [] : (await Promise.all(CATALOGUES.map(load))).flat());

// The pattern with the most words of its own is the best fit.
const patterns = [...catalogue.keys()]
  .map((source) => ({ source, parts: source.split(PLACEHOLDER), weight: source.replace(PLACEHOLDER, "").length }))
  .filter(({ parts }) => parts.length > 1)
  .sort((a, b) => b.weight - a.weight);

/** @param {string} source @param {Record<string, unknown>} [values] */
export function t(source, values = {}) {
  const text = catalogue.get(source) ?? source;
  return text.replace(PLACEHOLDER, (whole, name) => (Object.hasOwn(values, name) ? String(values[name]) : whole));
}

/**
 * Translates a finished sentence from the host. What stands in a pattern's placeholders came from the user or a
 * page, and is carried over as it is.
 * @param {string} text @param {number} [leastWeight]
 */
export function fromHost(text, leastWeight = 0) {
  const exact = catalogue.get(text);
  if (exact) return exact;
  for (const { source, parts, weight } of patterns) {
    if (weight < leastWeight) break;
    const values = match(parts, text);
    if (values) return t(source, values);
  }
  return text;
}

/** For text that a model or a user may have written, which a short pattern would match by chance. @param {string} text */
export function ifFromHost(text) {
  return text.length < UNMISTAKABLE ? text : fromHost(text, UNMISTAKABLE);
}

/** @param {string[]} parts Literal text and placeholder names, in turn. @param {string} text */
function match(parts, text) {
  const ending = parts[parts.length - 1];
  if (!text.startsWith(parts[0]) || !text.endsWith(ending)) return null;
  const body = text.slice(0, text.length - ending.length);
  /** @type {Record<string, string>} */
  const values = {};
  let start = parts[0].length;
  for (let index = 1; index < parts.length; index += 2) {
    const end = index === parts.length - 2 ? body.length : body.indexOf(parts[index + 1], start);
    if (end < start) return null;
    values[parts[index]] = body.slice(start, end);
    start = end + parts[index + 1].length;
  }
  return values;
}
