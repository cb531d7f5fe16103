import { spawn } from 'node:child_process';
import { serve } from './loopback.js';

/** Serves a repository at /repo.git through git's own CGI program. Under /old.git is a redirect to `movedTo`. */
export async function gitServer(directory, { login = undefined, protocol = 2, movedTo = undefined } = {}) {
  const server = await serve((request, response) => {
    const [path, query = ''] = request.url.split('?');
    if (path.startsWith('/old.git')) {
      return response.writeHead(301, { location: request.url.replace('/old.git', movedTo) }).end();
    }
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    const env = {
      PATH: process.env.PATH,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROJECT_ROOT: directory,
      GIT_PROTOCOL: `version=${protocol}`,
      PATH_INFO: path.replace('/repo.git', '/.git'),
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    };
    const child = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(child.stdin.on('error', () => undefined));
    child.stdout.toArray().then((chunks) => {
      const output = Buffer.concat(chunks);
      const split = output.indexOf('\r\n\r\n');
      const head = output.toString('latin1', 0, split);
      const type = /Content-Type: (.*)/.exec(head)?.[1] ?? 'text/plain';
      response.writeHead(Number(/Status: (\d+)/.exec(head)?.[1] ?? 200), { 'content-type': type });
      response.end(output.subarray(split + 4));
    });
  });
  return { ...server, origin: server.url, url: `${server.url}/repo.git` };
}
