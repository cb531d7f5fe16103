import { dump } from 'js-yaml';
import { service } from '../impact/support.js';
import { CONFIG } from '../support/catalog.js';
import { chartRepository } from '../support/chart-repository.js';
import { gitServer } from '../support/git-server.js';
import { commit, scratch } from '../support/scratch.js';

export const OLD = 'turnpike.alpha.example.com/mode';
export const NEW = 'turnpike.example.com/mode';
export const APP = 'apps/turnpike.yaml';
export const TILL = 'apps/till.yaml';

const controller = (key) => ({
  'go.mod': 'module example.com/turnpike\n\ngo 1.22\n',
  'main.go': `package main

import corev1 "k8s.io/api/core/v1"

func Mode(service *corev1.Service) string {
	return service.Annotations["${key}"]
}

func main() {}
`,
});

export const till = (value = 'open') => service({ [OLD]: value });
export const config = (settings = {}) => ({ [CONFIG]: dump({ version: 1, ...settings }) });

/** A public controller and its chart, which no ledger watches. 1.1.0 changes nothing, and 2.0.0 renames OLD to NEW. */
export function useBumps(world) {
  const bumps = {};

  beforeAll(async () => {
    const directory = scratch();
    commit(directory, controller(OLD), 'v1.0.0');
    commit(directory, {}, 'v1.1.0');
    commit(directory, controller(NEW), 'v2.0.0');
    const source = await gitServer(directory);
    const charts = await bumps.chartsFrom(source.url);
    Object.assign(bumps, { directory, source, charts });
    world.context.env.GOPROXY = 'off';
    bumps.allow(source.url);
  });

  bumps.allow = (url) => (world.context.env.PINLEDGER_ALLOW_HOSTS += `,${new URL(url).host}`);

  /** A chart repository whose charts say that their source is at `source`. */
  bumps.chartsFrom = async (source) => {
    const chart = (version) => ({ name: 'turnpike', version, appVersion: version, sources: [source] });
    const charts = await chartRepository(['1.0.0', '1.1.0', '2.0.0'].map(chart));
    bumps.allow(charts.url);
    return charts;
  };

  bumps.pin = (targetRevision, charts = bumps.charts) => ({
    [APP]: dump({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'turnpike' },
      spec: { source: { repoURL: charts.url, chart: 'turnpike', targetRevision } },
    }),
  });

  /** At 1.0.0, with a Service that uses OLD. */
  bumps.repository = (files = {}) =>
    world.github.createRepository({ files: { ...bumps.pin('1.0.0'), [TILL]: till(), ...files } });

  /** A pull request that moves the pin to 2.0.0, and makes `changes` too. */
  bumps.propose = (files = {}, changes = {}, options = {}) =>
    world.propose({ ...bumps.pin('2.0.0'), ...changes }, options, bumps.repository(files));

  return bumps;
}
