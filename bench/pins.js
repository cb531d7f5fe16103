// Finding the pins of a large repository, against listing and reading its files.
// Exits 1 if 10,000 mixed files take 5x their reading or more, or over 12x the time of 1,000.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findPins } from '../dist/pins/find-pins.js';
import { directoryTree } from '../dist/tree/directory-tree.js';

const RUNS = 9;

const application = (name) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://charts.example.com
    chart: ${name}
    targetRevision: 1.2.3
    helm:
      valuesObject:
        replicaCount: 2
  destination:
    server: https://kubernetes.default.svc
    namespace: ${name}
`;

const release = (name) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: ${name}
spec:
  interval: 30m
  chart:
    spec:
      chart: ${name}
      version: 1.2.3
      sourceRef: { kind: HelmRepository, name: ${name} }
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: ${name}
spec:
  url: https://charts.example.com
`;

const workload = (kind, name) => `apiVersion: apps/v1
kind: ${kind}
metadata:
  name: ${name}
spec:
  template:
    spec:
      containers:
        - name: main
          image: registry.example.com/${name}:1.2.3
          env:
${Array.from({ length: 20 }, (_, index) => `            - { name: SETTING_${index}, value: "${index}" }\n`).join('')}`;

const KINDS = ['Deployment', 'ConfigMap', 'StatefulSet', 'Job'];

/** Each makes the 20 files of one team's folder, and says how many pins they hold. */
const LAYOUTS = {
  mixed: {
    pins: 2,
    chart: 'team-7',
    file(name, index) {
      if (index === 0) return ['application.yaml', application(name)];
      if (index === 1) return ['release.yaml', release(name)];
      if (index === 2) return ['kustomization.yaml', `namespace: ${name}\nresources:\n  - release.yaml\n  - 3.yaml\n`];
      return [`${index}.yaml`, workload(KINDS[index % KINDS.length], name)];
    },
  },
  'every file a pin': {
    pins: 20,
    chart: 'team-7-19',
    file: (name, index) => [`${index}.yaml`, application(`${name}-${index}`)],
  },
};

function writeRepository(directory, layout, files) {
  for (let number = 0; number < files; number++) {
    const name = `team-${Math.floor(number / 20)}`;
    const [file, text] = layout.file(name, number % 20);
    const path = join(directory, name, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

function readAll(directory) {
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) readAll(path);
    else readFileSync(path, 'utf8');
  }
}

async function medianMs(work) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
  }
  return times.sort((a, b) => a - b)[(RUNS - 1) / 2];
}

async function measure(layout, files) {
  const directory = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));
  try {
    writeRepository(directory, layout, files);
    const scan = await medianMs(async () => {
      const { pins, findings } = await findPins(directoryTree(directory));
      if (pins.length !== (files / 20) * layout.pins || findings.length > 0)
        throw new Error(`Found ${pins.length} pins`);
    });
    const watched = await medianMs(async () => {
      const { pins } = await findPins(directoryTree(directory), { charts: [layout.chart] });
      if (pins.length === 0) throw new Error(`Found no pin of ${layout.chart}`);
    });
    return { scan, watched, read: await medianMs(() => readAll(directory)) };
  } finally {
    rmSync(directory, { recursive: true });
  }
}

for (const [name, layout] of Object.entries(LAYOUTS)) {
  const large = await measure(layout, 10_000);
  const small = await measure(layout, 1_000);
  const [toReading, growth] = [large.scan / large.read, large.scan / small.scan];
  console.log(
    `${name}: 10,000 files in ${large.scan.toFixed(0)} ms, ${toReading.toFixed(1)}x reading them ` +
      `(${large.read.toFixed(0)} ms) and ${growth.toFixed(1)}x 1,000 files (${small.scan.toFixed(0)} ms); ` +
      `one chart, as the gate asks, ${(large.watched / large.read).toFixed(1)}x reading`,
  );
  if (name === 'mixed' && (toReading >= 5 || growth > 12)) process.exitCode = 1;
}
