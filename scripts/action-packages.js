// What the Action installs, of all that package.json names.
const BUILD_TOOLS = ['esbuild', 'tree-sitter-go', '@tree-sitter-grammars/tree-sitter-hcl'];

export const SERVICE_ONLY = ['@probot/get-private-key', 'bullmq', 'ioredis', 'libsql', 'pino', 'probot', 'prom-client'];

export function actionManifest(manifest) {
  const only = (packages, isKept) => Object.fromEntries(Object.entries(packages).filter(([name]) => isKept(name)));
  return {
    ...manifest,
    dependencies: only(manifest.dependencies, (name) => !SERVICE_ONLY.includes(name)),
    devDependencies: only(manifest.devDependencies, (name) => BUILD_TOOLS.includes(name)),
  };
}
