// Times the evaluation of 10,000 objects against the parsing of their YAML, in one process.
// Usage: CLONES=<folder of owner+name clones> node bench/evaluate.js
// k8s.io/api and istio.io/api are fetched through GOPROXY.
import { dump } from 'js-yaml';
import { objectsIn } from '../dist/cli/objects.js';
import { Enumeration } from '../dist/decision/explore/enumerate.js';
import { smallestObject } from '../dist/decision/explore/objects.js';
import { kindsOf } from '../dist/decision/explore/places.js';
import { logics } from '../dist/derive/derive.js';
import { loadPresets } from '../dist/derive/presets.js';
import { evaluate } from '../dist/gate/use-cases/evaluate.js';
import { createHost } from '../dist/host/create-host.js';
import { openSource } from '../dist/source/source.js';
import { cloneOf } from './clones.js';

const OBJECTS = 10_000;
const RUNS = 5;
const TARGET = 3;
const CONTROLLERS = [
  { preset: 'aws-load-balancer-controller', ref: 'v3.5.0' },
  {
    preset: 'istio',
    ref: '1.30.3',
    given: {
      'field:Config.neverInjectSelector': [{ matchLabels: { job: 'batch' } }],
      'field:Config.alwaysInjectSelector': [{ matchExpressions: [{ key: 'mesh', operator: 'Exists' }] }],
    },
  },
];

const host = createHost({ env: process.env, progress: () => undefined });
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Every case of the decision in turn. The objects are as small as can be, which favours the parser. */
function manifestsFor(variants, given) {
  const start = { object: smallestObject(kindsOf(variants)[0]), given };
  const cases = [...new Enumeration([variants], start)].map(({ situation }) => situation.object);
  const documents = Array.from({ length: OBJECTS }, (_, index) => {
    const object = cases[index % cases.length];
    return dump({ ...object, metadata: { ...object.metadata, name: `object-${index}` } });
  });
  return Buffer.from(documents.join('---\n'));
}

/** In CPU time, which other work on the machine disturbs less. */
function timed(work) {
  const start = process.cpuUsage();
  const value = work();
  const { user, system } = process.cpuUsage(start);
  return { value, ms: (user + system) / 1000 };
}

function measure(name, variants, given) {
  const manifests = manifestsFor(variants, given);
  const rounds = Array.from({ length: RUNS }, () => {
    const parsed = timed(() => objectsIn(manifests, 'objects.yaml'));
    const evaluated = timed(() => evaluate({ about: { entry: name }, variants, given }, parsed.value));
    if (evaluated.value.results.length !== OBJECTS) throw new Error(`${name} passed over some objects.`);
    return { parse: parsed.ms, evaluate: evaluated.ms };
  });
  return {
    decision: name,
    'parse ms': Math.round(median(rounds.map(({ parse }) => parse))),
    'evaluate ms': Math.round(median(rounds.map(({ evaluate }) => evaluate))),
    ratio: +median(rounds.map(({ parse, evaluate }) => evaluate / parse)).toFixed(2),
    target: TARGET,
  };
}

const rows = [];
for (const { preset, ref, given } of CONTROLLERS) {
  const { source, decisions } = loadPresets().find(({ name }) => name === preset);
  const found = await logics(host, await openSource(host, cloneOf(source), ref), Object.values(decisions));
  rows.push(...Object.keys(decisions).map((name, index) => measure(name, found[index].variants, given)));
}
console.table(rows);
