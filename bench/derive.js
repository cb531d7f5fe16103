// Times the derivation of presets' decisions on real controllers.
// Usage: CLONES=<folder of owner+name clones> node bench/derive.js
// k8s.io/api and istio.io/api are fetched through GOPROXY.
import { loadPresets } from '../dist/derive/presets.js';
import { measure } from './against-gofmt.js';

const TARGETS = { cold: 5, next: 3, megabytes: 400 };
const CONTROLLERS = [
  { preset: 'aws-load-balancer-controller', previous: 'v3.4.3', ref: 'v3.5.0' },
  { preset: 'istio', previous: '1.30.2', ref: '1.30.3' },
];

console.table(
  CONTROLLERS.flatMap(({ preset, ...refs }) => {
    const { source, decisions } = loadPresets().find(({ name }) => name === preset);
    return measure({ source, entries: Object.values(decisions), ...refs }, TARGETS);
  }),
);
