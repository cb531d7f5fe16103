import { at, textAt, type Data } from '../../data/data.js';
import { own } from '../../../core/values.js';
import { unknownText } from '../../data/unknown.js';
import { nameOf, type Resource } from '../../manifests/resource.js';

/** Fills in `$ARGOCD_APP_NAME` and its kin, as Argo CD does in parameters and the paths of values files. */
export function buildEnvironment(application: Resource, source: Data): (text: string) => string {
  const spec = at(application.data, 'spec');
  const variables = {
    $: '$',
    ARGOCD_APP_NAME: nameOf(application),
    ARGOCD_APP_NAMESPACE: textAt(spec, 'destination', 'namespace') ?? '',
    ARGOCD_APP_PROJECT_NAME: textAt(spec, 'project') ?? '',
    ARGOCD_APP_SOURCE_REPO_URL: textAt(source, 'repoURL') ?? '',
    ARGOCD_APP_SOURCE_PATH: textAt(source, 'path') ?? '',
    ARGOCD_APP_SOURCE_TARGET_REVISION: textAt(source, 'targetRevision') ?? '',
  };
  return (text) =>
    text.replace(/\$(?:\{([^{}]*)\}|(\$|\d|\w+))/g, (_, braced: string | undefined, bare: string) => {
      const name = braced ?? bare;
      return own(variables, name) ?? (/^(?:ARGOCD_APP_REVISION|KUBE_)/.test(name) ? unknownText(name) : '');
    });
}
