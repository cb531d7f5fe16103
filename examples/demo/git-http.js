import { spawn } from 'node:child_process';

/** Answers a request for /repo.git from the repository in `directory`, through git's own CGI program. */
export function answerGit(directory, request, response, protocol = 2) {
  const [path, query = ''] = request.url.split('?');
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
}
