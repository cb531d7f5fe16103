// Ships the grammars inside dist/, because their own packages would compile native code on install.
import { copyFileSync, mkdirSync } from 'node:fs';

const grammars = [
  ['tree-sitter-go', 'tree-sitter-go.wasm', 'go'],
  ['@tree-sitter-grammars/tree-sitter-hcl', 'tree-sitter-hcl.wasm', 'pins'],
];

for (const [source, wasm, folder] of grammars) {
  const from = new URL('.', import.meta.resolve(`${source}/package.json`));
  const to = new URL(`../dist/${folder}/grammar/`, import.meta.url);
  mkdirSync(to, { recursive: true });
  for (const name of [wasm, 'LICENSE']) copyFileSync(new URL(name, from), new URL(name, to));
}
