import { derive } from '../../src/derive/derive.js';
import { GUESSES, looksLike, type GuessName } from '../../src/go/index.js';
import { decisionText } from '../../src/report/derivation.js';
import { controller, deciding, get, host } from '../derive/controller.js';

/** A name that each guess fits, and a near one that it must not. */
const EXAMPLES: Record<GuessName, [fits: string, misses: string]> = {
  tooling: ['hack/gen/main.go', 'pkg/hackney/cab.go'],
  commandLineTool: ['cli/cmd/inject.go', 'pkg/client/inject.go'],
  controllerPackage: ['example.org/scaler/pkg/controllers', 'example.org/scaler/pkg/utils'],
  configType: ['ControllerConfiguration', 'ConfigLoader'],
  keyConstant: ['LabelHostname', 'DefaultRegisterer'],
  comparison: ['RequestMatchesSpec', 'RenewalTime'],
  observerPackage: ['example.com/pkg/log', 'example.com/pkg/catalog'],
  clientPackage: ['example.com/aws-sdk/elb', 'example.com/elb'],
  generatedClient: ['example.com/pkg/listers/v1', 'example.com/pkg/listers'],
  clockPackage: ['k8s.io/utils/clock', 'example.com/overclock'],
  purePackage: ['gopkg.in/yaml.v3', 'example.com/silo'],
  apiPackage: ['example.com/apis/elb/v1beta1', 'google.golang.org/api/compute/v1'],
  componentConfig: ['example.com/apis/config/v1', 'example.com/apis/configmap/v1'],
  testSupport: ['pkg/client_mock.go', 'pkg/attestation/check.go'],
  observerType: ['EventRecorder', 'LogConfig'],
  observerResult: ['Scope', 'Settings'],
  logger: ['SugaredLogger', 'LoggerConfig'],
  options: ['ListOptions', 'OptionList'],
  stringType: ['ServiceType', 'Service'],
  policyType: ['NetworkPolicy', 'PolicyType'],
  partOfObject: ['PodSpec', 'Pod'],
  scheme: ['Scheme', 'SchemeBuilder'],
  flagSet: ['NamedFlagSets', 'Set'],
  gateKey: ['Feature', 'FeatureList'],
  gates: ['FeatureGates', 'Gateway'],
  metadata: ['Annotations', 'ExtraAnnotations'],
  keyReader: ['GetLabels', 'SetLabels'],
  annotations: ['annos', 'values'],
  labels: ['podLabels', 'values'],
  gateDefault: ['Default', 'LockToDefault'],
  fetch: ['ListZones', 'Listen'],
  action: ['CreateZone', 'Address'],
  report: ['Warnf', 'Login'],
  halt: ['Fatalf', 'Fatality'],
  getter: ['GetSpec', 'Getenv'],
  copier: ['DeepCopyInto', 'DeepEqual'],
  alteration: ['SetDefaults', 'Settle'],
  harmless: ['AddFinalizer', 'AddLabel'],
  validator: ['ValidatePort', 'BindPort'],
  store: ['Store', 'Stored'],
  mutator: ['InsertAll', 'Has'],
  filler: ['loadFile', 'download'],
  decoder: ['UnmarshalStrict', 'Marshal'],
  encoder: ['MarshalIndent', 'Unmarshal'],
  write: ['WriteString', 'WriteFile'],
  writer: ['NewEncoder', 'NewDecoder'],
  maker: ['sha256.New', 'lease.Renew'],
  contextWrapper: ['StartSpan', 'StartServer'],
  plainFunction: ['ParseIP', 'Duration'],
  sentence: ['not managed', 'unmanaged'],
  flagBinder: ['StringVarP', 'Variable'],
  gateTest: ['IsFeatureEnabled', 'TLSEnabled'],
  defaults: ['NewConfig', 'renew'],
  conversion: ['autoConvert_v1_To_config', 'Convert'],
  forTests: ['ResetForTesting', 'ForTestament'],
};

test.each(Object.keys(GUESSES) as GuessName[])('the guess %s fits its name and not a near one', (guess) => {
  expect(EXAMPLES[guess].map((name) => looksLike(guess, name))).toEqual([true, false]);
});

const decisionOf = async (code: string) => (await derive(host, controller(code), ['.:decide']))[0];

test.each([
  ['annos', 'func decide(annos map[string]string) string { return annos["a"] }'],
  ['FetchZone', 'func decide(ctx context.Context, s outside.Store) string { return s.FetchZone(ctx) }'],
  ['DecodeAll', deciding(`var v struct{ A string }; outside.DecodeAll(${get('a')}, &v); return v.A`)],
  ['AuditLog', `func decide(svc *api.Service, l outside.AuditLog) string { l.Note(svc); return ${get('a')} }`],
  ['not ours', `func decide(svc *api.Service) (string, string) { return ${get('a')}, "not ours" }`],
])('a decision that goes by the name %s says so', async (name, code) => {
  expect((await decisionOf(code)).guesses).toContainEqual(expect.objectContaining({ name }));
});

test('what is known of a library is no guess', async () => {
  const code = deciding(
    `var v struct{ A string }; log.Print(svc); json.Unmarshal([]byte(${get('a')}), &v); return v.A`,
  );
  expect((await decisionOf(code)).guesses).toEqual([]);
});

test('the text lists guesses only when asked to', async () => {
  const decision = await decisionOf('func decide(annos map[string]string) string { return annos["a"] }');
  expect(decisionText(decision, false, true)).toMatch(
    /annos. is taken for the annotations of an object {2}main\.go:\d+/,
  );
  expect(decisionText(decision, false)).not.toContain('taken for');
});
