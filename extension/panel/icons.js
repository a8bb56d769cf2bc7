// Line icons on a 24-unit grid.

const SVG = "http://www.w3.org/2000/svg";
const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

const PATHS = {
  alert: `${RING}M12 7.5v5.5M12 16.4v.1`,
  archive: "M3.5 5h17v4h-17zM5.5 9v10h13V9M10 13h4",
  agent: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20c.6-3.3 3.3-5 7-5s6.4 1.7 7 5",
  attach: "M19 11.5 12 18.5a4.6 4.6 0 0 1-6.5-6.5l7.3-7.3a3.1 3.1 0 0 1 4.4 4.4L10 16.3a1.5 1.5 0 0 1-2.2-2.2l6.5-6.5",
  back: "m14.5 5.5-6.5 6.5 6.5 6.5",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m9.5 6 6 6-6 6",
  chip: "M7 7h10v10H7zM10 4v3m4-3v3m-4 10v3m4-3v3M4 10h3m-3 4h3m10-4h3m-3 4h3",
  clock: `${RING}M12 7.5V12l3 2`,
  close: "m6.5 6.5 11 11m0-11-11 11",
  code: "m8.5 7.5-4.5 4.5 4.5 4.5m7-9 4.5 4.5-4.5 4.5",
  copy: "M9 9h11v11H9zM15 5.5V4H4v11h1.5",
  down: "M12 5v14m-6-6 6 6 6-6",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
  edit: "m4.5 19.5 1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7 17 10.5",
  file: "M6 3.5h8l4 4v13H6zM13.5 3.5V8H18",
  globe: `${RING}M3 12h18M12 3c-4.5 5-4.5 13 0 18 4.5-5 4.5-13 0-18`,
  info: `${RING}M12 11v5.5M12 7.5v.1`,
  key: "M8 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 13l8.5-8.5M16 8l3 3",
  keyboard: "M3 6.5h18v11H3zM7 10.5h.1m3.2 0h.1m3.2 0h.1m3.2 0h.1M8.5 14h7",
  menu: "M4 7h16M4 12h16M4 17h10",
  more: "M5 12a.6.6 0 1 0 0-.01M11.4 12a.6.6 0 1 0 0-.01M17.8 12a.6.6 0 1 0 0-.01",
  play: "M8 5.5v13l10.5-6.5z",
  plug: "M9 3.5V8m6-4.5V8M6.5 8h11v3a5.5 5.5 0 0 1-11 0zM12 16.5v4",
  plus: "M12 5v14M5 12h14",
  pointer: "m6 4 13 7.5-6 1.5-2.5 6z",
  quote: "M5 6v12M10 8h9M10 12h9M10 16h5",
  retry: "M19.5 12a7.5 7.5 0 1 1-2.6-5.7L19.5 9m0-4.5V9H15",
  ring: RING,
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  send: "M12 19V5m-6 6 6-6 6 6",
  settings: "M4 7.5h9m4 0h3M4 16.5h3m4 0h9M15 5.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 14.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  shield: "M12 3 5 5.8v5.7c0 4.3 2.8 7.5 7 9.5 4.2-2 7-5.2 7-9.5V5.8z",
  spark: "M13 3 5.5 13.5H11L10.5 21 18.5 10H13z",
  stop: "M7.5 7.5h9v9h-9z",
  tabs: "M3.5 6h17v13h-17zM3.5 10.5h17M9.5 6v4.5M15 6v4.5",
  ticked: `${RING}m-4 9.3 2.8 2.7L16 9.5`,
  tool: "M14.5 4.2a4.8 4.8 0 0 0-4 6.5L4 17.2 6.8 20l6.5-6.5a4.8 4.8 0 0 0 6.4-5.3l-3 3-3.4-.5-.5-3.4z",
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l1 12.5h9l1-12.5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
