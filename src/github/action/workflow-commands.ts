import { codes } from '../../core/codes.js';
import type { Finding } from '../../core/finding.js';
import { printable } from '../../report/text.js';

/** The line that makes the runner show a finding as an annotation. No text in it can start another command. */
export function annotationCommand({ severity, code, file, line, message }: Finding): string {
  const properties = Object.entries({ file, line, title: `${codes[code]} (${code})` }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encoded(String(value), /[%\n:,]/g)}`,
  );
  return `::${severity} ${properties.join(',')}::${encoded(message, /[%\n]/g)}`;
}

function encoded(value: string, reserved: RegExp): string {
  return printable(value.replaceAll('\r\n', '\n')).replace(reserved, encodeURIComponent);
}
