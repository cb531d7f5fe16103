type Layout = (commit: string, file: string, line: number) => string;

/** Self-hosted forges are recognised where their host name begins with the product's. */
const FORGES: readonly (readonly [host: RegExp, layout: Layout])[] = [
  [/^github\.|\.ghe\.com$/, (commit, file, line) => `blob/${commit}/${file}#L${line}`],
  [/^gitlab\./, (commit, file, line) => `-/blob/${commit}/${file}#L${line}`],
  [/^bitbucket\.org$/, (commit, file, line) => `src/${commit}/${file}#lines-${line}`],
  [/^(codeberg\.org$|gitea\.|forgejo\.)/, (commit, file, line) => `src/commit/${commit}/${file}#L${line}`],
  [/\.googlesource\.com$/, (commit, file, line) => `+/${commit}/${file}#${line}`],
];

const WEB = /^https?:\/\/(?:[^/]*@)?([\w.-]+(?::\d+)?)\/(.+)$/;
const SSH = /^(?:ssh|git):\/\/(?:[^/]*@)?([\w.-]+)(?::\d+)?\/(.+)$/;
const SCP = /^(?:[^/]*@)?([\w.-]+):(?!\/\/)\/?(.+)$/;

/** The web page of a line, where the source is on a forge whose layout is known. */
export function sourceLink(location: string, commit: string, file: string, line: number): string | undefined {
  const [, host, path] = WEB.exec(location) ?? SSH.exec(location) ?? SCP.exec(location) ?? [];
  if (!host || !path) return undefined;
  const layout = FORGES.find(([pattern]) => pattern.test(host.toLowerCase()))?.[1];
  const repository = path.replace(/(\.git)?\/*$/, '');
  return layout && `https://${host}/${encodePath(repository)}/${layout(encodePath(commit), encodePath(file), line)}`;
}

/** Brackets too, which would end a Markdown link. */
function encodePath(path: string): string {
  return encodeURIComponent(path).replaceAll('%2F', '/').replaceAll('(', '%28').replaceAll(')', '%29');
}
