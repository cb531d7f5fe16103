// Takes a small catalog through a quiet bump and through one that adds an input, with the real command line.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { catalogFiles, startUpstream } from './upstream.js';

const program = fileURLToPath(new URL('../../dist/bin/pinledger.js', import.meta.url));
const directory = mkdtempSync(join(tmpdir(), 'pinledger-demo-'));
const catalog = join(directory, 'catalog');

function say(text) {
  console.log(`\n${'─'.repeat(100)}\n${text}`);
}

async function pinledger(expectedExit, ...args) {
  console.log(`\n$ pinledger ${args.map((arg) => (arg.includes(' ') ? JSON.stringify(arg) : arg)).join(' ')}`);
  const [exit] = await once(spawn(process.execPath, [program, ...args], { cwd: catalog, stdio: 'inherit' }), 'close');
  if (exit !== expectedExit) throw new Error(`pinledger exited with ${exit}, and the demo expected ${expectedExit}`);
}

function pin(version) {
  const file = join(catalog, 'apps/tollgate.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/targetRevision: .*/, `targetRevision: ${version}`));
}

try {
  for (const [path, text] of Object.entries(catalogFiles(await startUpstream(directory)))) {
    mkdirSync(dirname(join(catalog, path)), { recursive: true });
    writeFileSync(join(catalog, path), text);
  }

  say('Our policy asks for an owner on every Service that tollgate 1.0.0 will make public. What does tollgate go by?');
  await pinledger(1, 'sync');
  await pinledger(0, 'decide', 'tollgate.example/exposure', 'read');
  await pinledger(0, 'decide', 'default-exposure', 'read');
  await pinledger(0, 'check');

  say('1.0.1 renames a field and adds a log line. That needs no decision.');
  pin('1.0.1');
  await pinledger(0, 'sync');

  say(
    '1.1.0 renders the same manifests, and the policy tests still pass. But its Go source has a new way to go public.',
  );
  pin('1.1.0');
  await pinledger(1, 'check');
} finally {
  rmSync(directory, { recursive: true, force: true });
}
