/** Undefined where the text is not JSON, which callers treat as a document that lacks what they look for. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
