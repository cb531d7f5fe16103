import type { Files } from '../../files.js';

const SCRIPT = /\.(?:sh|bash|ps1|mk|just)$|(?:^|\/)(?:(?:GNU)?make|just|jenkins)file$|(?:^|\/)\.envrc$/i;
const ASSIGNMENT = /(?:(?<![\w-])--?var[\s=,"'\\]+(?=[\w-]+=)|\bTF_VAR_(?=[\w-]+["']?\s*[=:]))([\w-]+)/g;
const COMMENT = /^\s*(?:#|\/\/).*/gm;

/** Whether a script, workflow or wrapper may hand Terraform a variable. */
export function setsVariables(text: string): boolean {
  return text.includes('-var') || text.includes('TF_VAR_');
}

/** For each variable that is set with `-var` or `TF_VAR_`, the files that do so. `loaded` have been read already. */
export async function commandLineVariables(loaded: readonly string[], files: Files): Promise<Map<string, string[]>> {
  const scripts = files.paths.filter((path) => SCRIPT.test(path));
  await files.load(scripts, (_, text) => setsVariables(text));
  const setters = new Map<string, string[]>();
  for (const path of [...loaded, ...scripts]) {
    for (const [, name = ''] of (files.loaded(path) ?? '').replace(COMMENT, '').matchAll(ASSIGNMENT)) {
      const known = setters.get(name) ?? [];
      if (known.at(-1) !== path) known.push(path);
      setters.set(name, known);
    }
  }
  return setters;
}
