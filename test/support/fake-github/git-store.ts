import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

const gitEnv = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };

/** A real bare repository. */
export class GitStore {
  constructor(directory) {
    this.directory = directory;
    mkdirSync(directory, { recursive: true });
    this.git(['init', '-q', '--bare', '--template=', '-b', 'main']);
    this.git(['config', 'uploadpack.allowAnySHA1InWant', 'true']);
  }

  git(args, { input, env } = {}) {
    const options = { input, env: { ...gitEnv, ...env }, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 };
    return execFileSync('git', ['--git-dir', this.directory, ...args], options);
  }

  /** `base` with `files` laid over it. Null deletes a file, and `{ linkTo }` is a symbolic link. */
  writeTree(base, files) {
    const env = { GIT_INDEX_FILE: join(this.directory, `index-${randomUUID()}`) };
    if (base) this.git(['read-tree', base], { env });
    const rows = Object.entries(files).map(([path, content]) =>
      content === null
        ? `0 ${'0'.repeat(40)}\t${path}\0`
        : `${content.linkTo ? 120000 : 100644} ${content.sha ?? this.writeBlob(content.linkTo ?? content)}\t${path}\0`,
    );
    this.git(['update-index', '-z', '--index-info'], { input: rows.join(''), env });
    const tree = this.git(['write-tree'], { env }).trim();
    rmSync(env.GIT_INDEX_FILE, { force: true });
    return tree;
  }

  writeBlob(content) {
    return this.git(['hash-object', '-w', '--stdin'], { input: content }).trim();
  }

  writeCommit({ tree, parents, message, author }) {
    const identity = ['-c', `user.name=${author}`, '-c', 'user.email=someone@example.com'];
    const args = [...identity, 'commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])];
    return this.git(args, { input: message }).trim();
  }

  read(commit, path) {
    try {
      return this.git(['cat-file', 'blob', `${commit}:${path}`]);
    } catch {
      return undefined;
    }
  }

  /** The commits that `head` has and `base` lacks, oldest first, as the API lists them. */
  commitsBetween(base, head) {
    const log = this.git(['log', '-z', '--reverse', '--format=%H%x01%an%x01%B', `${base}..${head}`]);
    return log
      .split('\0')
      .filter(Boolean)
      .map((entry) => entry.split('\x01'))
      .map(([sha, login, message]) => ({ sha, author: { login }, commit: { message } }));
  }

  changedFiles(base, head) {
    const names = this.git(['diff', '--name-only', '-z', `${base}...${head}`]).split('\0');
    return names.filter(Boolean).map((filename) => {
      const diff = this.git(['diff', `${base}...${head}`, '--', filename]);
      return { filename, patch: diff.slice(diff.indexOf('\n@@') + 1).trimEnd() };
    });
  }

  /** The fetching half of git's smart HTTP protocol, version 2. */
  serve(request, body, response) {
    const advertising = request.method === 'GET';
    const args = ['upload-pack', '--stateless-rpc', ...(advertising ? ['--advertise-refs'] : []), this.directory];
    const env = { ...gitEnv, GIT_PROTOCOL: 'version=2' };
    const child = spawn('git', args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
    response.setHeader('content-type', `application/x-git-upload-pack-${advertising ? 'advertisement' : 'result'}`);
    response.on('close', () => child.stdout.destroy());
    child.stdout.pipe(response);
    child.stdin.on('error', () => undefined);
    child.stdin.end(request.headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body);
  }
}
