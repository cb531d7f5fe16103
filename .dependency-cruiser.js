// Imports of types count too: a cycle through them is as hard to read as any other.
export default {
  forbidden: [{ name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } }],
  options: { includeOnly: '^src/', tsPreCompilationDeps: true },
};
