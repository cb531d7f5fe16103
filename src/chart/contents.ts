import { list } from 'tar';
import { isRecord } from '../core/values.js';
import { decodeText } from '../tree/tree.js';
import { parseYaml } from '../yaml/document.js';
import { parseJson } from './json.js';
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
  /** Whether it has a values schema, and none that would make helm fetch or open anything. */
  hasClosedSchema: boolean;
}

const DRAFT = /^https?:\/\/json-schema\.org\/(draft-0[467]\/|draft\/(2019-09|2020-12)\/)?schema#?$/;
const MAX_DEPTH = 200;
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
  const paths = [...files.keys()];
  const schemas = paths.filter((path) => /values\.schema\.json$/.test(path)).map((path) => parseJson(textOf(path)));
  return {
    hasClosedSchema:
      schemas.length > 0 &&
      schemas.every((schema) => isRecord(schema) && isClosed(schema)) &&
      !paths.some((path) => path.endsWith('.tgz')),
    metadata: textOf('Chart.yaml'),
    defaults: isRecord(defaults) ? defaults : {},
    prose: ['README.md', 'values.yaml'].map(textOf).join('\n'),
    templates: paths
      .filter((path) => TEMPLATE.test(path))
      .map(textOf)
      .join('\n'),
  };
}

function isClosed(schema: unknown, depth = 0): boolean {
  if (typeof schema !== 'object' || schema === null) return true;
  return (
    depth < MAX_DEPTH &&
    Object.entries(schema).every(([key, value]) => {
      if (typeof value !== 'string') return isClosed(value, depth + 1);
      return key === '$schema' ? DRAFT.test(value) : !/^\$\w*ref$/i.test(key) || value.startsWith('#');
    })
  );
}
