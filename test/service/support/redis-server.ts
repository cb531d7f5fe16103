import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A redis-server of our own, which keeps its data in `directory`. */
export async function startRedis(directory, port = undefined) {
  port ??= await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--dir', directory, '--save', '', '--appendonly', 'yes'];
  const server = spawn('redis-server', args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = new Promise((resolve) => server.on('close', resolve));
  await new Promise((resolve, reject) => {
    server.on('error', reject).on('exit', (code) => reject(new Error(`redis-server exited with ${code}`)));
    createInterface({ input: server.stdout }).on('line', (line) => line.includes('Ready to accept') && resolve(line));
  });
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    async stop() {
      server.kill();
      await closed;
    },
  };
}
