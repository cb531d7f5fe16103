// Takes a small catalog through a quiet bump, one that adds an input, and a wrong mend, with the real command line.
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

const MIRROR = `    mirrors:
      owner:
        policy: public-needs-owner
        expect:
          - { object: metadata.labels.owner, result: allow }
          - { when: { service-exposure: public }, result: deny }
          - { when: { service-exposure: private }, result: allow }
`;

function say(text) {
  console.log(`\n${'─'.repeat(100)}\n${text}`);
}

async function pinledger(expectedExit, ...args) {
  console.log(`\n$ pinledger ${args.map((arg) => (arg.includes(' ') ? JSON.stringify(arg) : arg)).join(' ')}`);
  const [exit] = await once(spawn(process.execPath, [program, ...args], { cwd: catalog, stdio: 'inherit' }), 'close');
  if (exit !== expectedExit) throw new Error(`pinledger exited with ${exit}, and the demo expected ${expectedExit}`);
}

function edit(path, from, to) {
  const file = join(catalog, path);
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
}

function pin(version) {
  edit('apps/tollgate.yaml', /targetRevision: .*/, `targetRevision: ${version}`);
}

function takeAsPublic(condition) {
  console.log(`\n  ${condition}`);
  const inFull = condition.replace(/exposure|cdn-origin/g, "object.metadata.?annotations[?'tollgate.example/$&']");
  edit('policies/public-needs-owner.yaml', /expression: .*/, `expression: ${JSON.stringify(inFull)}`);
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

  say('So we make the policy read the new annotation, and record that. The ledger is content.');
  takeAsPublic("exposure.orValue(cdn-origin.orValue('') != '' ? 'public' : 'private') == 'public'");
  await pinledger(1, 'sync');
  await pinledger(0, 'decide', 'cdn-origin', 'read');
  await pinledger(0, 'accept');
  await pinledger(0, 'check');

  say(
    `But does it give tollgate's answer? A mirror says what we mean, and verify looks for an exception.\n\n${MIRROR}`,
  );
  edit('.github/pinledger.yml', /$/, MIRROR);
  await pinledger(1, 'verify');

  say(
    'A CDN origin beats the named exposure, so the policy must ask in that order. From now on, check holds it to that.',
  );
  takeAsPublic("cdn-origin.orValue('') != '' || exposure.orValue('private') == 'public'");
  await pinledger(0, 'check');
} finally {
  rmSync(directory, { recursive: true, force: true });
}
