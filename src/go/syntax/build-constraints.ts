const OTHER_SYSTEMS =
  'aix android darwin dragonfly freebsd hurd illumos ios js nacl netbsd openbsd plan9 solaris wasip1 windows zos';
const OTHER_PROCESSORS = '386 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm';
const FOR_OTHERS = new RegExp(
  `[^/]_(?:(?:${OTHER_SYSTEMS.replaceAll(' ', '|')})(?:_amd64)?|${OTHER_PROCESSORS.replaceAll(' ', '|')})\\.go$`,
);
const NEVER_BUILT = /(?:^|\/)(?:[_.]|testdata\/)|_test\.go$/;
const SET_TAG = /^(?:linux|amd64|unix|gc|cgo|go1\.\d+)$/;

/** Whether a linux/amd64 build would compile a file of this name. */
export function isBuiltPath(path: string): boolean {
  return path.endsWith('.go') && !NEVER_BUILT.test(path) && !FOR_OTHERS.test(path);
}

/** Whether the lines above a file's package clause let a linux/amd64 build compile it. */
export function isBuiltHeader(header: string): boolean {
  const expression = /^\/\/go:build (.*)/m.exec(header)?.[1];
  if (expression !== undefined) return holds(expression);
  const lines = [...header.matchAll(/^\/\/ *\+build (.*)/gm)];
  return lines.every(([, line = '']) => holds(line.trim().replace(/\s+/g, '||').replaceAll(',', '&&')));
}

function holds(expression: string): boolean {
  const tokens = expression.match(/&&|\|\||[!()]|[\w.]+/g) ?? [];
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  function operand(): boolean {
    if (take('!')) return !operand();
    if (!take('(')) return SET_TAG.test(tokens.shift() ?? '');
    const value = disjunction();
    take(')');
    return value;
  }
  function conjunction(): boolean {
    let value = operand();
    while (take('&&')) value = operand() && value;
    return value;
  }
  function disjunction(): boolean {
    let value = conjunction();
    while (take('||')) value = conjunction() || value;
    return value;
  }
  return disjunction();
}
