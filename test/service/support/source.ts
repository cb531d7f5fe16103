import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** Serves an existing git repository from the stand-in, to one installation. Returns its address. */
export function serveSource(github, directory, installation = 1) {
  const repository = github.createRepository({ files: { 'README.md': '' }, installation });
  const gitDir = existsSync(join(directory, '.git')) ? join(directory, '.git') : directory;
  repository.store.serve = repository.store.serve.bind({ directory: gitDir });
  return `${github.url}/${repository.owner}/${repository.name}`;
}
