import { uniqueBy } from '../../../core/values.js';
import { at, mapping, mappingAt, Scalar, textAt, toJson, type Data, type Mapping } from '../../data/data.js';
import { partlyKnown, unknown } from '../../data/unknown.js';
import type { Resource } from '../../manifests/resource.js';
import { maySelect } from '../../manifests/selector.js';
import { functions } from '../../languages/template/functions.js';

/** The clusters whose Secrets are in the repository, or else one that stands for all that the selector admits. */
export function clusterParameters(generator: Data, secrets: readonly Resource[]): Mapping[] {
  const selector = at(generator, 'selector');
  const declared = secrets.filter(({ data }) => {
    const label = (key: string): string | undefined => textAt(data, 'metadata', 'labels', key);
    return label('argocd.argoproj.io/secret-type') === 'cluster' && maySelect(selector, label);
  });
  if (declared.length > 0)
    return uniqueBy(
      declared.map(({ data }) => declaredCluster(data)),
      toJson,
    );
  return [
    mapping({
      name: unknown('cluster name'),
      nameNormalized: unknown('cluster name'),
      server: unknown('cluster server'),
      project: unknown('cluster project'),
      metadata: {
        labels: partlyKnown(mappingAt(selector, 'matchLabels'), 'cluster label'),
        annotations: unknown('cluster annotation'),
      },
    }),
  ];
}

function declaredCluster(secret: Data): Mapping {
  const field = (key: string): Scalar => {
    const encoded = textAt(secret, 'data', key);
    const text = textAt(secret, 'stringData', key) ?? encoded;
    if (text === undefined || text.startsWith('ENC[')) return unknown(`cluster ${key}`);
    return new Scalar(text === encoded ? Buffer.from(text, 'base64').toString() : text);
  };
  return mapping({
    name: field('name'),
    nameNormalized: functions.normalize?.(field('name')),
    server: field('server'),
    project: field('project'),
    metadata: mappingAt(secret, 'metadata'),
  });
}
