import { mappingAt, type Mapping } from '../../data/data.js';
import { strangeKey } from '../../release.js';
import type { State } from './state.js';

// The keys of helmfile 1.7 that are either followed, or change nothing of what a chart renders.

const RELEASE = `name namespace chart version labels description installed installedTemplate condition conditionTemplate
  values valuesTemplate valuesPathPrefix secrets set setString setTemplate dependencies kubeVersion apiVersions
  missingFileHandler missingFileHandlerConfig jsonPatches strategicMergePatches transformers postRenderer
  postRendererArgs needs hooks unitTests env kubeContext verify verifyTemplate keyring enableDNS devel wait waitTemplate
  waitRetries waitForJobs timeout recreatePods force forceConflicts forceGoGetter forceNamespace updateStrategy atomic
  rollbackOnFailure cleanupOnFail historyMax createNamespace reuseValues disableOpenAPIValidation disableValidation
  disableValidationOnInstall disableAutoDetectedKubeVersionForDiff insecureSkipTLSVerify plainHttp adopt skipDeps
  skipRefresh skipSchemaValidation cascade suppressDiff suppressOutputLineRegex deleteWait deleteTimeout
  syncReleaseLabels takeOwnership serverSide helmStuckGrace trackMode trackTimeout trackLogs trackFailedLogs trackKinds
  trackResources trackFailOnError skipKinds kubedogQPS kubedogBurst`;

const STATE = `releases repositories environments values bases helmfiles templates defaultInherit helmDefaults namespace
  commonLabels kubeVersion apiVersions kubeContext lockFilePath missingFileHandler missingFileHandlerConfig hooks
  helmBinary kustomizeBinary llm`;

const ENVIRONMENT = 'values secrets mergeStrategy kubeContext missingFileHandler missingFileHandlerConfig';

export function strangeKeyOf(release: Mapping, { settings }: State): string | undefined {
  // People keep anchors under such keys.
  const meant = new Map([...settings].filter(([key]) => !/^(?:[._]|x-)/.test(key)));
  const environments = [...mappingAt(settings, 'environments').values()];
  return (
    strangeKey(release, RELEASE) ??
    strangeKey(meant, STATE) ??
    environments.map((environment) => strangeKey(environment, ENVIRONMENT)).find(Boolean)
  );
}
