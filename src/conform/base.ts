// The object that all others are variations of.
import type { Mirror } from '../config/load.js';
import { CannotRun } from '../core/cannot-run.js';
import { stringAt, valueAt } from '../core/values.js';
import { listed } from '../core/words.js';
import { isAllowedAt, smallestObject, type KubernetesObject } from '../decision/explore/objects.js';
import { ANY_KIND, kindsOf } from '../decision/explore/places.js';
import { isLabelKey } from '../decision/library/selectors.js';
import type { Setup } from '../policy/apply.js';
import { sitesOf } from '../policy/sites.js';
import { changesBetween, withChanges } from './changes.js';
import type { Controller } from './controller.js';

const NAME = ['metadata', 'name'];

export function baseFor(mirror: Mirror, { decisions }: Controller, setup: Setup): KubernetesObject {
  const read = decisions.map(({ variants }) => kindsOf(variants));
  const named = stringAt(mirror.base, 'kind');
  const matched = kindsMatched(setup);
  const common = (named === undefined ? [...read.flat(), ...matched] : [named]).filter(
    (kind) => kind !== ANY_KIND && read.every((kinds) => kinds.includes(kind) || kinds.includes(ANY_KIND)),
  );
  const kind = common.find((each) => matched.includes(each)) ?? common[0];
  if (kind === undefined) {
    const each = decisions.map(({ name }, index) => `${name} reads ${listed(read[index] ?? [])}`);
    const message = `A mirror is about one kind of object, and ${listed(each)}. Write a mirror for each kind, or name it in \`base.kind\`.`;
    throw new CannotRun('invalid-config', message, mirror.placeOf(named === undefined ? 'expect' : 'base'));
  }
  const least = smallestObject(kind);
  const { value } = setup.policy.document;
  const namespace = stringAt(value, 'metadata', 'namespace');
  const base = withChanges(least, [
    ...(least.apiVersion === smallestObject(ANY_KIND).apiVersion
      ? [{ path: ['apiVersion'], value: apiVersionMatched(setup, kind) ?? least.apiVersion }]
      : []),
    ...(namespace && /^(?:Namespaced|Policy$)/.test(setup.policy.kind)
      ? [{ path: ['metadata', 'namespace'], value: namespace }]
      : []),
    ...changesBetween(undefined, mirror.base)
      .filter(({ path }) => path.length > 0)
      .map(({ path, value }) => ({ path, value: value ?? undefined })),
  ]);
  if (isAllowedAt(NAME, valueAt(base, ...NAME)) && isValid(base)) return base;
  const message =
    'The API server would refuse this base. Check its name and class, and quote its labels and annotations.';
  throw new CannotRun('invalid-config', message, mirror.placeOf('base'));
}

/** As the policy writes them, such as `cert-manager.io/v1/Certificate`. */
function selectorsOf({ policy, rule }: Setup): string[] {
  const sites = sitesOf(policy).filter(({ path }) => path.at(-2) === 'kinds' && path.includes('match'));
  return sites.filter((site) => rule === undefined || site.rule === rule).map(({ text }) => text);
}

export function kindsMatched(setup: Setup): string[] {
  return selectorsOf(setup).flatMap((selector) => /(?<=^|\/)[A-Z]\w*$/.exec(selector) ?? []);
}

/** The controller's source does not tell the group of a custom kind, but the policy may. */
function apiVersionMatched(setup: Setup, kind: string): string | undefined {
  const rule = valueAt(setup.policy.document.value, 'spec', 'matchConstraints', 'resourceRules', 0);
  const selector = selectorsOf(setup).find((each) => each.endsWith(`/${kind}`));
  const [group, version] = selector?.split('/').slice(-3, -1) ?? [
    stringAt(rule, 'apiGroups', 0),
    stringAt(rule, 'apiVersions', 0),
  ];
  return group && version && group !== '*' ? `${group}/${version.replace('*', 'v1')}` : undefined;
}

/** What the API server checks across fields, or of fields that a decision's examples leave unchecked. */
export function isValid(object: KubernetesObject): boolean {
  const [balancer, ingress] = ['loadBalancerClass', 'ingressClassName'].map((field) => stringAt(object, 'spec', field));
  const texts = ['annotations', 'labels'].flatMap((map): unknown[] =>
    Object.values(valueAt(object, 'metadata', map) ?? {}),
  );
  if (texts.some((value) => typeof value !== 'string')) return false;
  if (object.kind === 'Service' && balancer !== undefined)
    return isLabelKey(balancer) && stringAt(object, 'spec', 'type') === 'LoadBalancer';
  return object.kind !== 'Ingress' || ingress === undefined || isAllowedAt(NAME, ingress);
}
