const PLAIN = /^(\^?)([\w /:,=@-]*)(\$?)$/;

/** Whether a regular expression matches, where it is plain text but for its anchors. Undefined for any other. */
export function matchesPlainly(pattern: unknown, text: unknown): boolean | undefined {
  const [, start, plain, end] = (typeof pattern === 'string' ? PLAIN.exec(pattern) : undefined) ?? [];
  if (plain === undefined || typeof text !== 'string') return undefined;
  if (start) return end ? text === plain : text.startsWith(plain);
  return end ? text.endsWith(plain) : text.includes(plain);
}
