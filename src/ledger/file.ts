import { FAILSAFE_SCHEMA, mergeTag, nullCoreTag } from 'js-yaml';
import { CannotRun } from '../core/cannot-run.js';
import { isRecord, stringAt, valueAt } from '../core/values.js';
import { ANALYSER_REVISION } from '../derive/revision.js';
import { decodeText, type FileEdit, type Tree } from '../tree/tree.js';
import { emitYaml } from '../yaml/emit.js';
import type { Path } from '../yaml/nodes.js';
import { updateYaml } from '../yaml/update.js';
import { parseSingle, validated } from '../yaml/validate.js';
import { LEDGER_DIRECTORY } from './path.js';
import { recordedName } from './renamed-decisions.js';
import { decisionSchema, LEDGER_FORMAT, ledgerSchema, symbolSchema, versionSchema, type Ledger } from './schema.js';

export interface LedgerFile {
  name: string;
  path: string;
  text: string;
  /** Absent for one that is not saved yet. */
  bytes?: Buffer;
  ledger: Ledger;
  /** Undefined for what the file does not have. */
  lineOf(path: Path): number | undefined;
}

// Every scalar is text, so that `value: false` and a version `1.10` mean the same with and without quotes.
const YAML_OPTIONS = { code: 'invalid-ledger', schema: FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag) } as const;
const KNOWN_KEYS = [ledgerSchema, versionSchema, decisionSchema, symbolSchema].flatMap(({ shape }) =>
  Object.keys(shape),
);
const HEADER = `# The inputs of each controller decision that our policies mirror, strongest first.
# \`pinledger sync\` records the facts. Statuses, reasons, evidence and comments are ours, and are kept.
`;

export function ledgerPath(name: string): string {
  return `${LEDGER_DIRECTORY}/${name}.yml`;
}

export async function readLedger(tree: Tree, name: string): Promise<LedgerFile | undefined> {
  const bytes = await tree.read(ledgerPath(name));
  return bytes && { ...parseLedger(name, decodeText(bytes)), bytes };
}

export function parseLedger(name: string, text: string): LedgerFile {
  const path = ledgerPath(name);
  const document = parseSingle(text, path, YAML_OPTIONS);
  const format = Number(stringAt(document.value, 'version'));
  if (format > LEDGER_FORMAT) {
    const message = `This ledger has format ${format}, and this pinledger reads up to ${LEDGER_FORMAT}. Upgrade pinledger.`;
    throw new CannotRun('invalid-ledger', message, { file: path, line: document.lineOf(['version']) });
  }
  const value = withoutBlanks(document.value);
  const ledger = validated({ ...document, value }, ledgerSchema, 'invalid-ledger', KNOWN_KEYS);
  const lineOf = (at: Path): number | undefined =>
    valueAt(value, ...at) === undefined ? undefined : document.lineOf(at);
  return { name, path, text, ledger, lineOf };
}

/** A key left without a value, such as `reason:`, is the same as no key. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isRecord(value)) return value;
  const filled = Object.entries(value).filter(([, child]) => child !== null);
  return Object.fromEntries(filled.map(([key, child]) => [key, withoutBlanks(child)]));
}

export function isFromNewerTool(file: LedgerFile | undefined): boolean {
  return file !== undefined && file.ledger.analyser > ANALYSER_REVISION;
}

/** The edit that makes the file hold `ledger`; none where it already does. */
export function editLedger(name: string, present: LedgerFile | undefined, ledger: Ledger): FileEdit[] {
  const path = ledgerPath(name);
  // Parsing puts the keys in the schema's order, which is where a new one goes in the file.
  const wanted = ledgerSchema.parse(ledger);
  if (!present) return [{ path, after: HEADER + emitYaml(wanted) }];
  if (isFromNewerTool(present)) {
    const revisions = `analyser ${present.ledger.analyser}; this one has ${ANALYSER_REVISION}`;
    const message = `A newer pinledger wrote this ledger (${revisions}). Upgrade pinledger to change it.`;
    throw new CannotRun('invalid-ledger', message, { file: path, line: present.lineOf(['analyser']) });
  }
  const ordered = (at: Path): boolean => at.length === 3 && at[2] === 'symbols';
  const after = updateYaml(withRenamedKeys(present, wanted), path, wanted, { ...YAML_OPTIONS, ordered });
  return after === present.text ? [] : [{ path, before: present.text, original: present.bytes, after }];
}

/** Renames a decision where it stands, so that its comments stay on their lines. */
function withRenamedKeys(present: LedgerFile, wanted: Ledger): string {
  const lines = present.text.split(/(?<=\n|\r(?!\n))/);
  for (const [name, { entry, retired }] of Object.entries(wanted.decisions)) {
    if (retired || Object.hasOwn(present.ledger.decisions, name)) continue;
    const old = recordedName(present.ledger, name, entry);
    if (old === undefined || Object.hasOwn(wanted.decisions, old)) continue;
    const index = (present.lineOf(['decisions', old]) ?? 0) - 1;
    const line = lines[index];
    if (line?.trimStart().startsWith(`${old}:`)) lines[index] = line.replace(old, name);
  }
  return lines.join('');
}

export function afterEdits(
  name: string,
  present: LedgerFile | undefined,
  [edit]: readonly FileEdit[],
): LedgerFile | undefined {
  return edit ? parseLedger(name, edit.after) : present;
}
