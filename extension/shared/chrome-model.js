// Chrome wants the same options when it is asked about its built-in model as when a session is made.
export const CHROME_MODEL_OPTIONS = { expectedOutputs: [{ type: "text", languages: ["en"] }] };
