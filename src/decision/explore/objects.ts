// What the API server requires of the built-in kinds, so that an example is an object that it would take.
import { isRecord, own, valueAt } from '../../core/values.js';
import type { Step } from '../data.js';
import { isLabelValue } from '../library/selectors.js';
import { keyMapAt } from './places.js';

export type KubernetesObject = Readonly<Record<string, unknown>>;

const POD = { containers: [{ name: 'app', image: 'app' }] };
const LABELS = { app: 'example' };
const WORKLOAD = { selector: { matchLabels: LABELS }, template: { metadata: { labels: LABELS }, spec: POD } };
const JOB = { template: { spec: { ...POD, restartPolicy: 'Never' } } };

const KINDS: Readonly<Record<string, { apiVersion: string; isGlobal?: true; spec?: object }>> = {
  ConfigMap: { apiVersion: 'v1' },
  Endpoints: { apiVersion: 'v1' },
  Namespace: { apiVersion: 'v1', isGlobal: true },
  Node: { apiVersion: 'v1', isGlobal: true },
  PersistentVolumeClaim: {
    apiVersion: 'v1',
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  },
  Pod: { apiVersion: 'v1', spec: POD },
  Secret: { apiVersion: 'v1' },
  Service: { apiVersion: 'v1', spec: { type: 'LoadBalancer', ports: [{ name: 'web', port: 80 }] } },
  ServiceAccount: { apiVersion: 'v1' },
  DaemonSet: { apiVersion: 'apps/v1', spec: WORKLOAD },
  Deployment: { apiVersion: 'apps/v1', spec: WORKLOAD },
  ReplicaSet: { apiVersion: 'apps/v1', spec: WORKLOAD },
  StatefulSet: { apiVersion: 'apps/v1', spec: WORKLOAD },
  CronJob: { apiVersion: 'batch/v1', spec: { schedule: '0 0 * * *', jobTemplate: { spec: JOB } } },
  Job: { apiVersion: 'batch/v1', spec: JOB },
  Ingress: {
    apiVersion: 'networking.k8s.io/v1',
    spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
  },
  IngressClass: { apiVersion: 'networking.k8s.io/v1', isGlobal: true, spec: { controller: 'example.com/controller' } },
  NetworkPolicy: { apiVersion: 'networking.k8s.io/v1', spec: { podSelector: {} } },
};

const PROTOCOLS = ['TCP', 'UDP', 'SCTP'];

/** By kind and path, with no list indexes. */
const ENUMS: Readonly<Record<string, readonly string[]>> = {
  'Service.spec.type': ['LoadBalancer', 'ClusterIP', 'NodePort', 'ExternalName'],
  'Service.spec.externalTrafficPolicy': ['Cluster', 'Local'],
  'Service.spec.internalTrafficPolicy': ['Cluster', 'Local'],
  'Service.spec.sessionAffinity': ['None', 'ClientIP'],
  'Service.spec.ipFamilies': ['IPv4', 'IPv6'],
  'Service.spec.ipFamilyPolicy': ['SingleStack', 'PreferDualStack', 'RequireDualStack'],
  'Service.spec.ports.protocol': PROTOCOLS,
  'Pod.spec.containers.ports.protocol': PROTOCOLS,
  'Pod.spec.containers.imagePullPolicy': ['Always', 'IfNotPresent', 'Never'],
  'Pod.spec.dnsPolicy': ['ClusterFirst', 'ClusterFirstWithHostNet', 'Default', 'None'],
  'Pod.spec.restartPolicy': ['Always', 'OnFailure', 'Never'],
  'Pod.status.phase': ['Pending', 'Running', 'Succeeded', 'Failed', 'Unknown'],
  'Ingress.spec.rules.http.paths.pathType': ['Prefix', 'Exact', 'ImplementationSpecific'],
};

const DNS_NAME = /^[a-z\d](?:[a-z\d.-]*[a-z\d])?$/;

/** The least that an object of a kind must have. The source does not tell the group of a custom kind. */
export function smallestObject(kind: string): KubernetesObject {
  const { apiVersion = 'example.com/v1', isGlobal, spec } = own(KINDS, kind) ?? {};
  const metadata = { name: 'example', ...(!isGlobal && { namespace: 'default' }) };
  return { apiVersion, kind, metadata, ...(spec && { spec }) };
}

/** All that a field may hold, where that is a short list. */
export function enumAt(kind: string, path: readonly Step[]): readonly string[] | undefined {
  return own(ENUMS, [kind, ...path.filter((step) => typeof step === 'string')].join('.'));
}

export function isAllowedAt(path: readonly Step[], value: unknown): boolean {
  if (keyMapAt(path) === 'label') return isLabelValue(value);
  const [first, last] = [path[0], path.at(-1)];
  if (first === 'metadata' && path.length === 2 && (last === 'name' || last === 'namespace'))
    return typeof value === 'string' && DNS_NAME.test(value);
  const isPort = last === 'port' || last === 'containerPort';
  return !isPort || typeof value !== 'number' || (value >= 1 && value <= 65_535);
}

/** An item for a list that has to grow: like its first, with a name and a port of its own. */
export function itemOf(list: unknown, index: number): unknown {
  const [item, first] = [valueAt(list, index), valueAt(list, 0)];
  if (item !== undefined || !isRecord(first)) return item ?? first;
  const { name, port } = first;
  return {
    ...first,
    ...(typeof name === 'string' && { name: `${name}-${index + 1}` }),
    ...(typeof port === 'number' && { port: port + index }),
  };
}

/** What stands at `path` once the lists on the way have grown to reach it. */
export function grownValueAt(object: unknown, path: readonly Step[]): unknown {
  return (
    path.reduce((held, step) => (typeof step === 'number' ? itemOf(held, step) : valueAt(held, step)), object) ??
    undefined
  );
}

/** With what some of its values require besides. */
export function completed(object: KubernetesObject): KubernetesObject {
  const { kind, spec } = object;
  const needsName = kind === 'Service' && isRecord(spec) && spec.type === 'ExternalName' && !spec.externalName;
  return needsName ? { ...object, spec: { ...spec, externalName: 'example.com' } } : object;
}
