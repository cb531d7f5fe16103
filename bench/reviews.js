// Reviews real bumps from the history of public repositories, with no configuration, and prints each report.
// CLONES holds clones at owner+name. Arguments narrow it to some commits.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cloneOf } from './clones.js';
import { git, redirects, serveCharts } from './reviews/charts.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const bumps = JSON.parse(readFileSync(here('reviews/bumps.json'), 'utf8'));
const wanted = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const CHARTS = [
  'cert-manager',
  'descheduler',
  'external-dns',
  'external-secrets',
  'ingress-nginx',
  'keda',
  'metrics-server',
  'spegel',
];
const site = await serveCharts(scratch, CHARTS);

/** Commits the files of `commit`, with every chart repository pointed at loopback. */
function replay(checkout, commit) {
  git(checkout, 'read-tree', '--reset', '-u', commit);
  for (const file of git(checkout, 'grep', '-lzE', 'oci://|(url|repository): ', '--', '*.yaml')
    .toString()
    .split('\0')
    .filter(Boolean)) {
    const path = join(checkout, file);
    const text = readFileSync(path, 'utf8').replace(/oci:\/\/[^/\s]+/g, `oci://${site}`);
    writeFileSync(path, text.replace(/((?:url|repository): ["']?)https:\/\/(?!github\.com)/g, `$1http://${site}/`));
  }
  git(
    checkout,
    '-c',
    'user.name=bench',
    '-c',
    'user.email=bench@example.com',
    'commit',
    '-qam',
    commit,
    '--allow-empty',
  );
}

function review(cwd, ...args) {
  const command = [here('../dist/bin/pinledger.js'), 'review', '--base', 'HEAD~1', ...args];
  const options = { cwd, env: { ...process.env, ...redirects(scratch) }, maxBuffer: 2 ** 28 };
  return new Promise((done) =>
    execFile(process.execPath, command, options, (_, stdout, stderr) => done(stdout || stderr)),
  );
}

const totals = { commits: 0, quiet: 0, errors: 0, warnings: 0, longest: 0 };
for (const [repository, commits] of Object.entries(bumps)) {
  const checkout = mkdtempSync(join(scratch, 'checkout-'));
  git(checkout, 'clone', '-q', '--shared', '--no-checkout', cloneOf(repository), '.');
  for (const commit of commits.filter((each) => wanted.length === 0 || wanted.includes(each))) {
    for (const each of [`${commit}~1`, commit]) replay(checkout, each);
    const report = await review(checkout);
    // A chart's line counts the findings that do not fit the screen too.
    const sum = (pattern) => [...report.matchAll(pattern)].reduce((total, [, amount]) => total + Number(amount), 0);
    const [errors, warnings] = [sum(/^\S.*: (\d+) error/gm), sum(/^\S.* (\d+) warning/gm)];
    console.log(`== ${repository} ${commit}\n${report}`);
    totals.commits += 1;
    totals.quiet += Number(errors + warnings === 0);
    totals.errors += errors;
    totals.warnings += warnings;
    totals.longest = Math.max(totals.longest, report.trimEnd().split('\n').length);
  }
}
console.log(totals);
