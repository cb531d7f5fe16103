import { requireConfig } from '../../config/load.js';
import { CannotRun } from '../../core/cannot-run.js';
import { groupBy, unique } from '../../core/values.js';
import { closest, listed, quoted } from '../../core/words.js';
import { logics } from '../../derive/derive.js';
import type { Host } from '../../host/host.js';
import type { Tree } from '../../tree/tree.js';
import { findPinned } from '../facts/pinned.js';
import { deriveReleases } from '../facts/releases.js';
import { renderedSettings } from '../facts/settings.js';
import type { Subject } from '../subject.js';

/** A configured decision, once for each pinned version and each set of rendered settings. Throws CannotRun. */
export async function subjectsNamed(tree: Tree, host: Host, name: string): Promise<Subject[]> {
  const config = await requireConfig(tree);
  const ledgers = config.ledgers.filter(({ decisions }) => Object.hasOwn(decisions, name));
  if (ledgers.length === 0) {
    const names = unique(config.ledgers.flatMap(({ decisions }) => Object.keys(decisions)));
    const meant = closest(name, names);
    const remedy = meant ? `Did you mean ${meant}?` : `It has ${listed(names)}. For a source, add --entry.`;
    throw new CannotRun('usage', `The configuration has no decision ${quoted(name)}. ${remedy}`);
  }
  const { pinned, findings } = await findPinned(tree, { ...config, ledgers });
  const broken = findings.find(({ severity }) => severity === 'error');
  if (broken) throw new CannotRun(broken.code, broken.message, broken);
  const subjects: Subject[] = [];
  for (const { watch, pins } of pinned) {
    const entry = watch.decisions[name] ?? '';
    const releases = await deriveReleases(host, { pins, watch: { ...watch, decisions: { [name]: entry } } });
    for (const { source, ref, installations } of releases) {
      for (const { decision, variants } of await logics(host, source, [entry], {
        opaque: watch.opaque,
        readers: true,
      })) {
        const rendered = installations.map((each) => ({
          environment: each.pin.environment,
          settings: renderedSettings(watch, each, decision.symbols),
        }));
        for (const group of groupBy(rendered, ({ settings }) => JSON.stringify(settings)).values()) {
          const environments = group.map(({ environment }) => environment);
          subjects.push({
            about: { entry, name, ledger: watch.name, ref, environments },
            variants,
            ...group[0].settings,
          });
        }
      }
    }
  }
  return subjects;
}
