// What is known about libraries, by import path and name. library-source.ts has those that are modelled in Go.

import { GUESSES, looksLike } from '../go/index.js';

/** Packages whose constants are read as soon as they are met. */
export const CONSTANT_PACKAGE = /^k8s\.io\/api\/|^k8s\.io\/apimachinery\/pkg\/apis\/meta\/v1$/;

/** Types that stand for any object. */
export const ANY_OBJECT =
  /^(?:k8s\.io\/apimachinery\/pkg\/(?:apis\/meta\/v1\.(?:Object|ObjectMeta|PartialObjectMetadata)|apis\/meta\/v1\/unstructured\.Unstructured|runtime\.Object)|sigs\.k8s\.io\/controller-runtime(?:\/pkg\/client)?\.(?:Object|ObjectMeta))$/;

/** Requests and events, which only lead to objects. */
export const ENVELOPE =
  /^sigs\.k8s\.io\/controller-runtime(?:\/pkg\/(?:reconcile|webhook\/admission|webhook|event))?\.\w*(?:Request|Event)$/;

/** The JSON names of the fields of ObjectMeta. */
export const METADATA_FIELDS: ReadonlyMap<string, string> = new Map([
  ...'Name GenerateName Namespace ResourceVersion Generation CreationTimestamp DeletionTimestamp DeletionGracePeriodSeconds Labels Annotations OwnerReferences Finalizers ManagedFields'
    .split(' ')
    .map((name) => [name, name.charAt(0).toLowerCase() + name.slice(1)] as const),
  ['UID', 'uid'],
]);

/** Struct tags that give a field's name in a file. */
export const NAME_TAGS = ['json', 'yaml', 'mapstructure', 'toml'];

/** Struct tags that bind a field to a setting, and those that give its default. */
export const SETTING_TAGS = { env: ['env', 'envconfig'], flag: ['long', 'flag'], default: ['default', 'envDefault'] };

/** Libraries whose names are known to mean what they say, so that going by one is no guess. */
const WELL_KNOWN =
  /^(?:k8s\.io|sigs\.k8s\.io\/(?:controller-runtime|yaml)|go\.uber\.org\/zap|go\.opentelemetry\.io|github\.com\/(?:go-logr|golang\/glog|[sS]irupsen\/logrus|prometheus\/client_golang|spf13))(?:\/|$)/;

export const CONTROLLER_RUNTIME = /^sigs\.k8s\.io\/controller-runtime(?:\/|$)/;
/** Which argument of a controller-runtime client's method takes the answer. */
export const ANSWER_AT: ReadonlyMap<string, number> = new Map([
  ['Get', 2],
  ['List', 1],
]);
/** Verbs that say too little to name a lookup by themselves. */
export const BARE_VERB = /^(?:Get|List|Do|Load|Read|Fetch|Find|GetByKey|ByIndex|Create|Update|Patch|Delete)$/;

/** Functions of the standard library that look outside the process. */
export const OUTSIDE_FUNCTION =
  /^(?:os\.(?:ReadFile|ReadDir|Open|Stat|Lstat|Hostname|Environ)|os\/exec\.\w+|net\.(?:Lookup|Dial|Resolve|Interface)\w*|net\/http\.(?:Get|Head|Post\w*)|time\.Now|(?:math|crypto)\/rand(?:\/v2)?\.\w+)$/;

export const MERGES = /\/mergo\.Merge(?:WithOverwrite)?$/;

/** Beyond the standard library, packages whose functions only compute on their arguments. */
const PURE_PACKAGE =
  /^k8s\.io\/(?:apimachinery|api|utils)\/|^k8s\.io\/client-go\/util\/retry$|^k8s\.io\/component-base\/cli\/flag$|^golang\.org\/x\/|^google\.golang\.org\/protobuf\/|controller-runtime\/pkg\/(?:reconcile|webhook\/admission)$/;

export const PURE_FUNCTION =
  /^(?:k8s\.io\/client-go\/tools\/cache|sigs\.k8s\.io\/controller-runtime\/pkg\/client)\.(?!New)/;

export const INSPECTS = /^(?:reflect\.(?:ValueOf|Indirect)|unsafe\.\w+|plugin\.Open)$/;

export const SORTS =
  /^(?:sort\.(?:Slice|SliceStable|Sort|Stable|Strings|Ints|Float64s)|slices\.Sort(?:Func|StableFunc)?)$/;
export const COMPARES_ITEMS = /^slices\.(?:Sort|SortStable|Min|Max|IsSorted)Func$/;
export const SORTS_BY_VALUE = /^(?:sort\.(?:Strings|Ints|Float64s)|slices\.Sort)$/;
export const SORTS_BY_METHOD = /^sort\.(?:Sort|Stable)$/;
/** The methods by which a type decodes itself. */
export const DECODERS = ['UnmarshalJSON', 'UnmarshalYAML', 'UnmarshalText'];
export const PRINTS_TO = /^(?:fmt\.Fprint(?:f|ln)?|io\.WriteString|binary\.Write)$/;

/** Answers to an admission request, and how many of their arguments are more than wording. */
export const VERDICTS: Readonly<Record<string, number>> = { Allowed: 0, Denied: 0, Errored: 1, ValidationResponse: 1 };

export const MAKES_ERROR =
  /^(?:fmt\.Errorf|errors\.(?:New|Errorf|New[A-Z]\w*)|field\.(?:Invalid|Required|Forbidden|NotSupported|Duplicate|NotFound|TooLong|TooMany|InternalError))$/;
export const API_ERRORS = /^k8s\.io\/apimachinery\/pkg\/api\/errors$/;
export const WRAPS_ERROR = /^errors\.(?:Wrapf?|WithStack|WithMessagef?)$/;

/** The value types of `flag` and `pflag`. */
const FLAG_TYPE = '(?:String|Bool|U?[iI]nt\\d*|Float\\d+|Duration|IP|IPNet|Count|Text)(?:Slice|Array|To\\w+?)?';
export const FLAG_PACKAGE = /^flag$|\/(?:pflag|cobra|component-base\/cli\/flag)$/;
export const FLAG_DEFINER = new RegExp(`^(${FLAG_TYPE})?(Var)?(PF?)?$`);
export const FLAG_CALLBACK = /^(?:Bool)?FuncP?$/;
export const FLAG_GETTER = new RegExp(`^(?:Get${FLAG_TYPE}|Lookup|Changed)$`);
export const KINGPIN_PACKAGE = /kingpin/;
export const URFAVE_PACKAGE = /urfave\/cli/;
export const VIPER_PACKAGE = /\/(?:viper|koanf(?:\/v\d+)?)$/;

/** Libraries that are not modelled, and take the names of flags and variables from a struct or a text. */
export const MAKES_UP_FLAGS =
  /^github\.com\/(?:alexflint\/go-arg|traefik\/paerser|containous\/flaeg|ardanlabs\/conf|(?:octago|urfave)\/sflags|docopt\/docopt[-.]go|cristalhq\/aconfig|itzg\/go-flagsfiller|mkideal\/cli)(?=\/|$)/;
/** Calls by which a library reads a variable for each flag or setting. */
export const MAKES_UP_VARIABLES = /\.(?:AutomaticEnv|DefaultEnvars|WithEnvVar\w*)\(|\benv\.Provider\w*\(/;

export const STAGED_GATES = /^go\.opentelemetry\.io\/collector\/featuregate$/;

/** The calls and fields by which code sets a setting, and what names the thing that they belong to. */
export const OVERRIDES = {
  flag: { verbs: ['Set', 'SetDefault', 'BindEnv', 'NoOptDefVal'], on: /flag|viper/i },
  env: { verbs: ['Setenv', 'Unsetenv'], on: /^(?:os|syscall) / },
  gate: {
    verbs: ['Set', 'SetFromMap', 'Enable', 'Disable', 'SetEnabled', 'OverrideDefault', 'OverrideDefaultAtVersion'],
    on: GUESSES.gates.pattern,
  },
};

/** Functions that compare their first argument with the others. */
export const COMPARES = /^(?:strings|bytes)\.(?:HasPrefix|HasSuffix|Contains|EqualFold|Equal|Compare)$/;

export const READS_VARIABLE = /^(?:os|syscall)\.(?:Getenv|LookupEnv)$/;

/** Functions that take a text apart, or give it a meaning. */
export const PARSES =
  /^strconv\.(?:Parse|Atoi)|^strings\.(?:Split|Fields|Cut|ToLower|ToUpper)|\.(?:Must)?Parse\w*$|\.Unmarshal\w*$|^regexp\.\w*Compile$/;

/** Tests on each key of a map, with the family of keys that passes for the text `%`. */
export const KEY_TESTS: ReadonlyMap<string, string> = new Map([
  ['strings.EqualFold', '%'],
  ['strings.HasPrefix', '%*'],
  ['strings.CutPrefix', '%*'],
  ['strings.HasSuffix', '*%'],
  ['strings.Contains', '%'],
]);
export const MEMBER_TEST = /^(?:Has|Contains|ContainsString)$/;

/** Functions and types that select objects by their labels. */
export const SELECTORS =
  /^k8s\.io\/apimachinery\/pkg\/(?:labels\.(?:NewRequirement|Set)|apis\/meta\/v1\.LabelSelectorRequirement)$|^k8s\.io\/api\/core\/v1\.NodeSelectorRequirement$|\/pkg\/client\.(?:MatchingLabels|HasLabels)$/;

/** The flags that libraries add to a program. */
export const LIBRARY_FLAGS: readonly (readonly [RegExp, string])[] = [
  [
    /^k8s\.io\/(?:klog|component-base\/logs)|\/glog$/,
    'v vmodule logtostderr alsologtostderr stderrthreshold log_dir log_file log_file_max_size log_backtrace_at add_dir_header skip_headers skip_log_headers one_output log-flush-frequency logging-format',
  ],
  [CONTROLLER_RUNTIME, 'kubeconfig zap-devel zap-encoder zap-log-level zap-stacktrace-level zap-time-encoding'],
  [
    /^k8s\.io\/(?:component-base|apiserver)\//,
    'feature-gates leader-elect leader-elect-lease-duration leader-elect-renew-deadline leader-elect-retry-period leader-elect-resource-lock leader-elect-resource-name leader-elect-resource-namespace secure-port bind-address cert-dir tls-cert-file tls-private-key-file',
  ],
];

/** Hosts of import paths that many unrelated projects share. */
export const SHARED_HOSTS = /^(?:k8s\.io|sigs\.k8s\.io|golang\.org|gopkg\.in|google\.golang\.org)$/;

export function isStandard(path: string): boolean {
  return path !== '' && !(path.split('/')[0] ?? '').includes('.');
}

export function isPure(path: string): boolean {
  return isStandard(path) || PURE_PACKAGE.test(path) || looksLike('purePackage', path) || looksLike('apiPackage', path);
}

export function isWellKnown(path: string): boolean {
  return isStandard(path) || WELL_KNOWN.test(path);
}
