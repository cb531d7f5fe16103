// Ships the Go grammar inside dist/, because its own package would compile native code on install.
import { copyFileSync, mkdirSync } from 'node:fs';

const from = new URL('.', import.meta.resolve('tree-sitter-go/package.json'));
const to = new URL('../dist/go/grammar/', import.meta.url);
mkdirSync(to, { recursive: true });
for (const name of ['tree-sitter-go.wasm', 'LICENSE']) copyFileSync(new URL(name, from), new URL(name, to));
