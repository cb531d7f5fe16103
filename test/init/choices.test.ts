import { likelyCharts } from '../../src/chart/likely-charts.js';
import { choose } from '../../src/init/proposals.js';
import { imageSources, sourceCandidates } from '../../src/chart/sources.js';

test('charts are likely if a key bears their name', () => {
  const charts = [
    'aws-load-balancer-controller',
    'aws-ebs-csi-driver',
    'cert-manager',
    'ingress-nginx',
    'kube-state-metrics',
  ];
  const keys = [
    'service.beta.kubernetes.io/aws-load-balancer-scheme',
    'cert-manager.io/issuer',
    'app.kubernetes.io/name',
  ];
  expect(likelyCharts(charts, keys)).toEqual(['aws-load-balancer-controller', 'cert-manager']);
  expect(likelyCharts(charts, ['owner'])).toEqual([]);
  expect(likelyCharts(['a', 'b'], ['owner'])).toEqual(['a', 'b']);
});

describe('the source', () => {
  test('is sought in a repository named after the chart before one that holds charts', () => {
    const metadata =
      'home: https://github.com/acme/helm-charts\nsources: [https://github.com/acme/helm-charts/tree/main/tollgate]';
    const readme =
      'See https://github.com/other/thing and https://raw.githubusercontent.com/makers/tollgate/main/iam.json.';
    expect(sourceCandidates('tollgate', metadata, readme)).toEqual([
      'https://github.com/makers/tollgate',
      'https://github.com/acme/helm-charts',
    ]);
  });

  test('is sought under the name of the image, and then under that of the chart', () => {
    expect(imageSources('ghcr.io/acme/operator:1.0.0', 'tollgate')).toEqual([
      'https://github.com/acme/operator',
      'https://github.com/acme/tollgate',
    ]);
    expect(imageSources('registry.example.com/acme/operator:1.0.0', 'tollgate')).toEqual([]);
  });

  test('is never a local path or a home page', () => {
    const metadata =
      'home: https://tollgate.example.com\nsources: [/etc, file:///etc, https://git.example.com/gate.git]';
    expect(sourceCandidates('tollgate', metadata, '')).toEqual(['https://git.example.com/gate.git']);
  });
});

test('a proposal is chosen if it is first or covers another key, and each gets a name of its own', () => {
  const proposals = choose([
    { entry: 'pkg/service:task.buildLBScheme', keys: ['a', 'b'] },
    { entry: 'pkg/service:other.buildLBScheme', keys: ['a'] },
    { entry: 'pkg/service:IsServiceSupported', keys: ['b', 'c'] },
    { entry: ':main', keys: ['c'] },
  ]);
  expect(proposals.map(({ name, chosen }) => [name, chosen])).toEqual([
    ['service-lb-scheme', true],
    ['service-lb-scheme-2', false],
    ['service-supported', true],
    ['main', false],
  ]);
});
