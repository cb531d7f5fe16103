import { answerGit } from '../../examples/demo/git-http.js';
import { serve } from './loopback.js';

/** Serves a repository at /repo.git. Under /old.git is a redirect to `movedTo`. */
export async function gitServer(directory, { login = undefined, protocol = 2, movedTo = undefined } = {}) {
  const server = await serve((request, response) => {
    if (request.url.startsWith('/old.git')) {
      return response.writeHead(301, { location: request.url.replace('/old.git', movedTo) }).end();
    }
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    answerGit(directory, request, response, protocol);
  });
  return { ...server, origin: server.url, url: `${server.url}/repo.git` };
}
