// Reads a request's body, and reduces it to a digest that holds none of its values.

(() => {
  const { Response, TextDecoder } = window;
  const LONGEST_BODY = 1_000_000;
  const DEEPEST_OPERATION = 3;
  const NAMES_OPERATION =
    /^_*(action|op|operation(_?name)?|method|cmd|command|type|kind|event|verb|mode|do|fn|intent)$/i;
  const NAMES_WORDS = /^(q|query|search\w*|term|text|filter|keywords?|sort|order|cursor|\w*(token|nonce|id))$/i;
  const WORD = /^[a-z_.:/-]{1,40}$/i;

  /** @param {unknown} body @returns {Promise<string>} */
  async function textOf(body) {
    if (body == null || typeof body === "string") return body ?? "";
    if (Symbol.iterator in Object(body) && "getAll" in Object(body)) {
      const fields = [.../** @type {FormData} */ (body)].map(([name, value]) => [
        name,
        typeof value === "string" ? value : value.name && `${value.name} (${value.size} bytes)`,
      ]);
      return `${new URLSearchParams(fields)}`;
    }
    const reader = new Response(/** @type {BodyInit} */ (body)).body?.getReader();
    const decoder = new TextDecoder();
    let text = "";
    for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
      text += decoder.decode(piece.value, { stream: true });
      if (text.length > LONGEST_BODY) {
        reader?.cancel();
        return `${text}… (the rest is not shown)`;
      }
    }
    return text;
  }

  /** @param {string} text @returns {unknown} */
  function parse(text) {
    try {
      return JSON.parse(text);
    } catch {
      return /^[^\s=&]+=\S*$/.test(text) ? Object.fromEntries(new URLSearchParams(text)) : text;
    }
  }

  /**
   * The top-level names, and the words that may say which operation this is.
   * @param {unknown} value @param {string} name @param {number} depth @param {boolean} loose @returns {string[]}
   */
  function outline(value, name, depth, loose) {
    if (Array.isArray(value)) return value.flatMap((item) => outline(item, name, depth, loose));
    if (value && typeof value === "object") {
      if (depth === DEEPEST_OPERATION) return [];
      return Object.entries(value).flatMap(([key, inner]) => [
        ...(depth || /^\d+$/.test(key) ? [] : [key]),
        ...outline(inner, key, depth + 1, loose),
      ]);
    }
    const mayName = !loose && depth <= 1 && !NAMES_WORDS.test(name) && WORD.test(`${value}`);
    return mayName || (NAMES_OPERATION.test(name) && depth <= (loose ? 2 : DEEPEST_OPERATION))
      ? [`${name}=${value}`]
      : [];
  }

  /** FNV-1a. @param {string[]} parts */
  function digest(parts) {
    let hash = 0x811c9dc5;
    for (const letter of [...new Set(parts)].sort().join("\n"))
      hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x01000193);
    return (hash >>> 0).toString(36);
  }

  window.pieShim.readBody = async (url, content) => {
    const body = await textOf(content).catch(() => "(a body that cannot be read)");
    const parts = [parse(body), Object.fromEntries(url.searchParams)];
    const [shape, loose_shape] = [false, true].map((loose) => digest(outline(parts, "", 0, loose)));
    return { body, shape, loose_shape };
  };
})();
