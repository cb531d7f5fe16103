import { list } from 'tar';
import { isRecord } from '../core/values.js';
import { decodeText } from '../tree/tree.js';
import { parseYaml } from '../yaml/document.js';
import type { Chart } from './types.js';

/** What a chart's archive says, without rendering it. */
export interface ChartContents {
  /** The text of Chart.yaml. */
  metadata: string;
  defaults: Record<string, unknown>;
  /** The README and the text of values.yaml. */
  prose: string;
  /** The text of every template and Chart.yaml, those of subcharts included. */
  templates: string;
}

const TEMPLATE = /(^|\/)(templates\/|Chart\.yaml$)/;

export function contentsOf({ name, archive }: Chart): ChartContents {
  const files = new Map<string, Buffer[]>();
  list({
    file: archive,
    sync: true,
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      files.set(entry.path.replace(/^[^/]*\//, ''), chunks);
      // The reader uses its buffer again.
      entry.on('data', (chunk) => chunks.push(Buffer.from(chunk)));
    },
  });
  const textOf = (path: string): string => decodeText(Buffer.concat(files.get(path) ?? []));
  const defaults = parseYaml(textOf('values.yaml'), `The values of ${name}`, { allowDuplicateKeys: true })[0]?.value;
  return {
    metadata: textOf('Chart.yaml'),
    defaults: isRecord(defaults) ? defaults : {},
    prose: ['README.md', 'values.yaml'].map(textOf).join('\n'),
    templates: [...files.keys()]
      .filter((path) => TEMPLATE.test(path))
      .map(textOf)
      .join('\n'),
  };
}
