// The host writes English. This finds its sentences in the catalogue, by the words around their placeholders.
// What stands in a placeholder came from the user or a page, and is carried over as it is. Only one whose name
// starts with `_` holds more of Pie's own words.

import { catalogue, PLACEHOLDER, t } from "./i18n.js";

const UNMISTAKABLE = 20;
// The most sentences that one entry of the catalogue spans, with what stands in its placeholders.
const LONGEST_ENTRY = 8;
const LONGEST_TEXT = 20_000;

/** A translation, and how many of the original's characters the catalogue knew. @typedef {{text: string, weight: number}} Fit */

// The pattern with the most words of its own is the best fit.
const patterns = [...catalogue.keys()]
  .map((source) => ({ source, parts: source.split(PLACEHOLDER), weight: source.replace(PLACEHOLDER, "").length }))
  .filter(({ parts }) => parts.length > 1)
  .sort((a, b) => b.weight - a.weight);
const sentences = patterns.filter(({ source }) => /[.?:](\s|$)/.test(source));

/** A message, which may be several of the host's put together. @param {string} text */
export const fromHost = (text) => fitAll(text, sentences).text;

/** A title or a step's summary, which is never taken apart. @param {string} text */
export const phraseFromHost = (text) => fitWhole(text, patterns).text;

/** For text that a model or a user may have written, which a short pattern would match by chance. @param {string} text */
export function ifFromHost(text) {
  const fit = fitWhole(text, patterns);
  return fit.weight >= UNMISTAKABLE || text.startsWith("/") ? fit.text : text;
}

/** Cuts the text between sentences, and after a tool's name or a bullet, where that lets the catalogue know most of it.
 * @param {string} text @param {typeof patterns} among @returns {Fit} */
function fitAll(text, among) {
  if (!catalogue.size || text.length > LONGEST_TEXT) return { text, weight: 0 };
  const pieces = text.split(/(?<=[.?!] |\n|^\w+: |\n- )/);
  const best = [{ text: "", weight: 0 }];
  for (let end = 1; end <= pieces.length; end++) {
    for (let start = Math.max(0, end - LONGEST_ENTRY); start < end; start++) {
      const span = pieces.slice(start, end).join("");
      const fit = fitWhole(span.trimEnd(), among);
      const gap = span.slice(span.trimEnd().length);
      const weight = best[start].weight + fit.weight;
      // Chinese puts no space between sentences.
      const joined = best[start].text + fit.text + (gap === " " && /[。？！]$/.test(fit.text) ? "" : gap);
      if (!best[end] || weight > best[end].weight) best[end] = { text: joined, weight };
    }
  }
  return best[pieces.length];
}

/** @param {string} text @param {typeof patterns} among @returns {Fit} */
function fitWhole(text, among) {
  const exact = catalogue.get(text);
  if (exact) return { text: exact, weight: text.length };
  for (const { source, parts, weight } of among) {
    const values = match(parts, text);
    if (!values) continue;
    let inner = 0;
    for (const name of Object.keys(values).filter((each) => each.startsWith("_"))) {
      const fit = fitAll(values[name], patterns);
      values[name] = fit.text;
      inner += fit.weight;
    }
    return { text: t(source, values), weight: weight + inner };
  }
  return { text, weight: 0 };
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
