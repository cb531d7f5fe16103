import SemVer from 'semver/classes/semver.js';
import satisfiesRange from 'semver/functions/satisfies.js';

// Helm's constraints are npm's but for commas, `!=`, a few spellings, short versions, pre-releases and zeros.

const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-[\w.-]+)?(?:\+[\w.-]+)?$/;
const TERM = /^(!=|>=|=>|<=|=<|~>|[=<>~^]?)v?([\dxX*]+(?:\.[\dxX*]+){0,2})(-[\w.-]+)?(?:\+[\w.-]+)?$/;
const SPELLINGS: Readonly<Record<string, string>> = { '=>': '>=', '=<': '<=', '~>': '~' };
/** What Helm reads a bare `*` as, after the operators for which it does not mean any version. */
const BARE_WILDCARDS: Readonly<Record<string, string>> = { '^': '0.0.0', '>': '0.0.0', '!=': '0.0.0', '<=': '0.0' };
const MAX_CONSTRAINT_LENGTH = 512;

/** Whether Helm would take `version` for a pin that says `constraint`. An empty one takes any release. */
export function satisfies(version: string, constraint: string): boolean {
  if (version === constraint) return true;
  const parsed = parseVersion(version);
  if (!parsed || constraint.length > MAX_CONSTRAINT_LENGTH) return false;
  return (constraint.trim() || '*').split('||').some((group) => meetsAll(parsed, termsOf(group)));
}

/** Helm's choice: the very text, else the highest version that satisfies it. */
export function bestVersion(versions: readonly string[], constraint: string): string | undefined {
  if (versions.includes(constraint)) return constraint;
  let best: { text: string; parsed: SemVer } | undefined;
  for (const text of versions) {
    const parsed = parseVersion(text);
    if (parsed && (!best || parsed.compare(best.parsed) > 0) && satisfies(text, constraint)) best = { text, parsed };
  }
  return best?.text;
}

/** Whether a pin names one version, and so cannot float. */
export function isExactVersion(text: string): boolean {
  return VERSION.exec(text)?.[3] !== undefined;
}

function termsOf(group: string): string[] {
  const plain = group.replace(/(\S+)\s+-\s+(\S+)/g, '>=$1 <=$2').replace(/([=<>~^])\s+/g, '$1');
  return plain.match(/[^\s,]+/g) ?? [];
}

function meetsAll(version: SemVer, terms: readonly string[]): boolean {
  const parts = terms.map((term) => TERM.exec(term));
  const admitted = version.prerelease.length === 0 || parts.some((part) => part?.[3] !== undefined);
  return admitted && parts.length > 0 && parts.every((part) => part !== null && meets(version, part));
}

function meets(version: SemVer, [, written = '', numbers = '', prerelease = '']: RegExpExecArray): boolean {
  const spelt = SPELLINGS[written] ?? written;
  const unpadded = numbers.replace(/\b0+(?=\d)/g, '');
  const plain = (/^\D/.test(unpadded) ? BARE_WILDCARDS[spelt] : undefined) ?? unpadded;
  const operator = spelt === '~' && plain === '0.0.0' ? '>=' : spelt;
  // npm takes a pre-release only after all three numbers.
  const bound = /^\d+\.\d+\.\d+$/.test(plain) ? plain + prerelease : plain;
  const holds = (sign: string): boolean => satisfiesRange(version, sign + bound, { includePrerelease: true });
  return operator === '!=' ? !holds('') : holds(operator);
}

function parseVersion(text: string): SemVer | undefined {
  const [, major, minor = 0, patch = 0, prerelease = ''] = VERSION.exec(text) ?? [];
  try {
    return new SemVer([major, minor, patch].map(Number).join('.') + prerelease, { includePrerelease: true });
  } catch {
    return undefined;
  }
}
