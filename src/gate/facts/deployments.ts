// Fetches and renders a pin with no configuration to go by, and goes on where the chart will not render.
import { contentsOf } from '../../chart/contents.js';
import { containersIn, findController, nameOf, type Controller } from '../../chart/controller.js';
import { withoutDefaulted } from '../../chart/defaults.js';
import { fetchChart } from '../../chart/fetch.js';
import { renderChart } from '../../chart/render.js';
import { followsChart, isSameVersion } from '../../chart/source-tags.js';
import { withStandIns } from '../../chart/stand-ins.js';
import type { Chart, Manifest } from '../../chart/types.js';
import { isForKeys, type Config, type Watch } from '../../config/load.js';
import { blaming, CannotRun, unlessCannotRun } from '../../core/cannot-run.js';
import { once } from '../../core/memo.js';
import { own } from '../../core/values.js';
import { loadPresets } from '../../derive/presets.js';
import type { Host } from '../../host/host.js';
import type { Renderable } from '../../impact/values.js';
import type { Pin } from '../../pins/pin.js';

/** What the configuration or a preset says of a chart. */
export type Hints = Partial<Pick<Watch, 'source' | 'tag' | 'container' | 'values' | 'kubeVersion' | 'apiVersions'>> & {
  decisions: { name: string; entry: string; opaque: readonly string[] }[];
  /** The source is that of a preset for a chart of this name, which may be another project's chart. */
  isByName?: boolean;
};

export interface Deployment extends Renderable {
  pin: Pin;
  chart: Chart;
  /** Why there are no manifests. */
  refusal: CannotRun | undefined;
  /** The configured values, and those that had to be made up for it to render. */
  standIns: Record<string, unknown>;
  /** The values that only a cluster knows. */
  unknown: string[];
}

const presets = once(loadPresets);

export function hintsFor(config: Config | undefined, chart: string): Hints {
  const watches = config?.ledgers.filter((watch) => watch.chart === chart) ?? [];
  const preset = presets().filter((each) => each.chart === chart);
  const known = watches.length > 0 ? watches : preset;
  const decisions = (watches.every(isForKeys) ? preset : known).flatMap(({ decisions, opaque = [] }) =>
    Object.entries(decisions).map(([name, entry]) => ({ name, entry, opaque })),
  );
  const configured = own(config?.sources, chart) ?? watches[0]?.source;
  return { ...known[0], decisions, source: configured ?? preset[0]?.source, isByName: configured === undefined };
}

export function deploy(host: Host, pin: Pin, hints: Hints): Promise<Deployment> {
  return blaming(pin, async () => {
    const [chart, { values, fallbacks, unknown }] = await Promise.all([fetchChart(host, pin), pin.values()]);
    const contents = once(() => contentsOf(chart));
    const { releaseName, namespace, kubeVersion = hints.kubeVersion, apiVersions = hints.apiVersions } = pin;
    const weak = fallbacks ? [await withoutDefaulted(host, chart, fallbacks)] : [];
    const render = (
      standIns: Deployment['values'],
      given: Deployment['values'],
      validate = false,
    ): Promise<Manifest[]> =>
      renderChart(host, chart, {
        releaseName,
        namespace,
        kubeVersion,
        apiVersions,
        validate,
        values: [standIns, ...weak, given],
      });
    const rendered = await withStandIns(
      hints.values ?? {},
      () => Promise.resolve(contents()),
      (standIns) => render(standIns, values),
    ).catch(keepRefusal);
    const [manifests, standIns] = rendered instanceof CannotRun ? [undefined, {}] : [rendered.result, rendered.values];
    return {
      pin,
      chart,
      title: `${chart.name} ${chart.version}`,
      contents: contents(),
      values,
      standIns,
      unknown,
      written: (await pin.written?.()) ?? [],
      manifests,
      refusal: rendered instanceof CannotRun ? rendered : undefined,
      containers: controllersIn(manifests ?? [], chart, values, hints.container),
      render: (given) => unlessCannotRun(render(standIns, given)),
      objection: async () =>
        contents().hasClosedSchema ? objectionIn(await render(standIns, values, true).catch(keepRefusal)) : undefined,
    };
  });
}

function objectionIn(result: Manifest[] | CannotRun): string | undefined {
  return result instanceof CannotRun
    ? /following chart\(s\): \S+ (?:- )?(.*)\. Correct/.exec(result.message)?.[1]
    : undefined;
}

function keepRefusal(error: unknown): CannotRun {
  if (error instanceof CannotRun && error.code === 'render-failed') return error;
  throw error;
}

/** The likeliest container, and those that run the same release: a webhook is built from the same source. */
function controllersIn(
  manifests: Manifest[],
  chart: Chart,
  values: Deployment['values'],
  container?: string,
): Controller[] {
  const all = containersIn(manifests, chart.name);
  const isRendered = all.some((each) => container === each.container || container === nameOf(each));
  const named = isRendered ? findController(manifests, { chart: chart.name, container }) : undefined;
  const first = named ?? all.find((each) => followsChart(chart, each, [values])) ?? all[0];
  return first ? [first, ...all.filter(({ spec, tag }) => spec !== first.spec && isSameVersion(tag, first.tag))] : [];
}
