// Module hooks that let plain Node import the TypeScript under test/, with dist/ standing in for src/.
import { readFile } from 'node:fs/promises';
import { transform } from '@swc/core';

const [src, dist, test] = ['src', 'dist', 'test'].map((folder) => new URL(`../../${folder}/`, import.meta.url).href);

export function resolve(specifier, context, next) {
  const url = specifier.startsWith('.') ? new URL(specifier, context.parentURL).href : '';
  if (url.startsWith(src)) return next(url.replace(src, dist), context);
  return next(url.startsWith(test) ? url.replace(/\.js$/, '.ts') : specifier, context);
}

export async function load(url, context, next) {
  if (!url.startsWith(test)) return next(url, context);
  const options = { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } };
  const { code } = await transform(await readFile(new URL(url), 'utf8'), options);
  return { format: 'module', source: code, shortCircuit: true };
}
