// Times the whole surface of real controllers.
// Usage: CLONES=<folder of owner+name clones> node bench/surface.js [part of a name]
// k8s.io/api and istio.io/api are fetched through GOPROXY.
import { measure } from './against-gofmt.js';

const TARGETS = { cold: 10, next: 5, megabytes: 600 };
const CONTROLLERS = [
  { source: 'https://github.com/kubernetes-sigs/aws-load-balancer-controller', previous: 'v3.4.3', ref: 'v3.5.0' },
  { source: 'https://github.com/kubernetes/ingress-nginx', previous: 'controller-v1.15.0', ref: 'controller-v1.15.1' },
  { source: 'https://github.com/istio/istio', previous: '1.30.2', ref: '1.30.3' },
];

const wanted = CONTROLLERS.filter(({ source }) => source.includes(process.argv[2] ?? ''));
console.table(wanted.flatMap((controller) => measure(controller, TARGETS)));
