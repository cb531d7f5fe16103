// Takes a small catalog through three bumps with the real command line: a review, then the ledger, then verify.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { ALPHA, catalogFiles, commitAll, git, startUpstream } from './upstream.js';

const program = fileURLToPath(new URL('../../dist/bin/pinledger.js', import.meta.url));
const directory = mkdtempSync(join(tmpdir(), 'pinledger-demo-'));
const catalog = join(directory, 'catalog');

const PIN = 'apps/tollgate.yaml';
const CONFIG = '.github/pinledger.yml';
const SHOP = `apiVersion: v1
kind: Service
metadata:
  name: shop
  labels: { owner: sales }
  annotations:
    tollgate.alpha.example/exposure: public
`;
const MIRROR = `    mirrors:
      owner:
        policy: public-needs-owner
        expect:
          - { object: metadata.labels.owner, result: allow }
          - { when: { service-exposure: public }, result: deny }
          - { when: { service-exposure: private }, result: allow }
`;

function say(words) {
  console.log(`\n${'─'.repeat(100)}\n${words}`);
}

async function pinledger(expectedExit, ...args) {
  console.log(`\n$ pinledger ${args.map((arg) => (arg.includes(' ') ? JSON.stringify(arg) : arg)).join(' ')}`);
  const [exit] = await once(spawn(process.execPath, [program, ...args], { cwd: catalog, stdio: 'inherit' }), 'close');
  if (exit !== expectedExit) throw new Error(`pinledger exited with ${exit}, and the demo expected ${expectedExit}`);
}

async function applyRenames() {
  console.log('\n$ pinledger review --format patch | git apply');
  const stdio = ['ignore', 'pipe', 'inherit'];
  const review = spawn(process.execPath, [program, 'review', '--format', 'patch'], { cwd: catalog, stdio });
  git(catalog, ['apply'], await text(review.stdout));
}

function write(files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(catalog, path)), { recursive: true });
    writeFileSync(join(catalog, path), content);
  }
}

function edit(path, from, to) {
  const file = join(catalog, path);
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
}

function pin(version) {
  edit(PIN, /targetRevision: .*/, `targetRevision: ${version}`);
}

function takeAsPublic(condition) {
  console.log(`\n  ${condition}`);
  const inFull = condition.replace(/exposure|cdn-origin/g, "object.metadata.?annotations[?'tollgate.example/$&']");
  edit('policies/public-needs-owner.yaml', /expression: .*/, `expression: ${JSON.stringify(inFull)}`);
}

try {
  const files = catalogFiles(await startUpstream(directory, { fromAlpha: true }));
  write({ [PIN]: files[PIN], 'services/shop.yaml': SHOP });
  pin(ALPHA);
  git(catalog, ['init', '-b', 'main']);
  commitAll(catalog, 'Start');

  say(`1. Review. A branch bumps the tollgate chart from ${ALPHA} to 1.0.0. There is no pinledger configuration.`);
  git(catalog, ['switch', '-c', 'bump']);
  pin('1.0.0');
  await pinledger(1, 'review');
  await applyRenames();
  await pinledger(0, 'review');

  write(files);
  say(
    '2. The ledger. We add a Kyverno policy that asks for an owner on every Service that tollgate will make public.\n' +
      `What does tollgate go by? We name the function that decides, in ${CONFIG}:\n\n${files[CONFIG]}`,
  );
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

  say('So we make the policy read the new annotation, and record that. The check passes again.');
  takeAsPublic("exposure.orValue(cdn-origin.orValue('') != '' ? 'public' : 'private') == 'public'");
  await pinledger(1, 'sync');
  await pinledger(0, 'decide', 'cdn-origin', 'read');
  await pinledger(0, 'accept');
  await pinledger(0, 'check');

  say(
    `3. Verify. Does the policy give tollgate's answer? A mirror says what we mean, and verify looks for an exception.\n\n${MIRROR}`,
  );
  edit(CONFIG, /$/, MIRROR);
  await pinledger(1, 'verify');

  say(
    'A CDN origin beats the named exposure, so the policy must ask in that order. From now on, check verifies it too.',
  );
  takeAsPublic("cdn-origin.orValue('') != '' || exposure.orValue('private') == 'public'");
  await pinledger(0, 'verify');
} finally {
  rmSync(directory, { recursive: true, force: true });
}
