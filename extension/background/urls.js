import { answer } from "./host.js";

/** @param {string} text @param {string} [base] @returns {Wire.Url | null} */
export function describeUrl(text, base) {
  if (!URL.canParse(text, base)) return null;
  const { href, origin, protocol, hostname, username, password } = new URL(text, base);
  return { href, origin, scheme: protocol.slice(0, -1), host: hostname, has_credentials: !!(username || password) };
}

answer("ParseUrls", ({ urls, base }) => urls.map((url) => describeUrl(url, base ?? undefined)));
