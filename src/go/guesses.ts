// Every guess from a bare name. What is known of a library by its import path is in models/library.ts instead.

import type { Site } from './syntax/file.js';

interface Guess {
  pattern: RegExp;
  /** What a name that fits is taken to be, in the words of a report. */
  takenFor: string;
}

export const GUESSES = {
  // Packages.
  observerPackage: {
    pattern:
      /(?:^|\/)(?:k?g?log|logr|slog|zap|logrus|zerolog|logging|logs|logger|logf|metrics?|monitoring|prometheus|otel|trace|tracer|tracing|record|events)(?:\/v\d+)?$/,
    takenFor: 'a package of logs, metrics or events, which decides nothing',
  },
  clientPackage: {
    pattern:
      /client|sdk|cloud|^google\.golang\.org\/(?:api|grpc)|listers?\b|informers?\b|\/cache$|^database\/sql|^net\/http$|controller-runtime$/,
    takenFor: 'a client of something outside the process',
  },
  generatedClient: { pattern: /\/(?:listers|clientset|informers)\/./, takenFor: 'a generated client' },
  clockPackage: { pattern: /\/(?:clock|clockwork)$/, takenFor: 'a clock that tells the real time' },
  purePackage: {
    pattern:
      /\/(?:uuid|go\.uuid|semver|go-version|yaml|lo|cmp|errors|multierr|go-multierror|glob|cast|types|smithy-go|xxhash)(?:[./]v\d+)?$/,
    takenFor: 'a package that only computes on its arguments',
  },
  apiPackage: {
    pattern:
      /^k8s\.io\/api\/|^(?!google\.golang\.org|cloud\.google\.com|go\.etcd\.io).*(?:\/apis?|-apis?)(?:\/.+)?\/v\d+(?:(?:alpha|beta)\d*)?$/,
    takenFor: 'a package of Kubernetes API types',
  },
  componentConfig: { pattern: /\/apis\/config\//, takenFor: 'the types of a config file, not of objects' },
  testSupport: {
    pattern:
      /(?:^|\/)(?:tests?|testing\w*|testutils?|e2e|mocks?|fakes?|examples?|fuzz(?:er)?)\/|(?:^|[/_])(?:mocks?|fakes?|testing|test_?utils?|test_?helpers?|fuzzer)(?:_[^/]*)?\.go$/,
    takenFor: 'test code, which the controller does not run',
  },

  tooling: {
    pattern:
      /(?:^|\/)(?:hack|docs?|scripts?|samples?|testdata|e2e\w+|[\w-]*-sdk[\w-]*|\w*ctl|kubectl-[\w-]+|cmd\/plugin)\/|^schema\//,
    takenFor: "a tool of the project or a copy of a client library, which holds none of the controller's logic",
  },
  commandLineTool: {
    pattern: /(?:^|\/)(?:cli|plugins?|\w*ctl|tools?|hack)\//,
    takenFor: 'a tool for people, which the chart does not run',
  },
  controllerPackage: {
    pattern:
      /\/(?:controllers?|operator|webhooks?|reconcilers?|options|features?|featuregates?|annotations?|flags|env)(?:\/|$)/,
    takenFor: 'a package that reads keys or settings',
  },

  // Types.
  configType: { pattern: /(?:Config|Configuration|Settings)$/, takenFor: 'what a config file is decoded into' },
  observerType: {
    pattern: /(?:Logger|Log|Recorder|Mutex|WaitGroup|MetricCollector|MetricsCollector|LoggerFrom)(?:\.|$)/,
    takenFor: 'a logger, a recorder or a lock, which decides nothing',
  },
  observerResult: { pattern: /Log|Scope|Metric|Context/, takenFor: 'a result that holds no data' },
  logger: { pattern: /Logger$/, takenFor: 'an argument that holds no data' },
  options: { pattern: /(?:Options?|Opts)$/, takenFor: 'the options of a call, not the place for its answer' },
  stringType: {
    pattern:
      /(?:Type|Policy|Protocol|Mode|Kind|Phase|Name|Family|Effect|Operator|Operation|Affinity|Scheme|Class|Reason|Status|Scope|Action|List|Number)$/,
    takenFor: 'an API type that may be a string',
  },
  policyType: { pattern: /Policy$/, takenFor: 'a kind of object' },
  partOfObject: { pattern: /(?:Spec|Meta|Status)$/, takenFor: 'a part of the object that its callers have' },
  scheme: { pattern: /Scheme$/, takenFor: 'a scheme, which runs the generated defaults and conversions' },
  flagSet: { pattern: /FlagSet/, takenFor: 'a set of flags' },
  gateKey: { pattern: /^feature(?:gate)?(?:name)?$|^gate$/i, takenFor: 'the name of a feature gate' },
  gates: { pattern: /feature|gate(?!way)/i, takenFor: 'a set of feature gates' },

  // Fields and parameters.
  metadata: { pattern: /^(?:ObjectMeta|Annotations|Labels)$/, takenFor: 'that part of an object' },
  keyReader: { pattern: /^(?:Get)?(?:Annotations|Labels)$/, takenFor: 'the annotations or labels of an object' },
  annotations: { pattern: /anno/i, takenFor: 'the annotations of an object' },
  labels: { pattern: /label/i, takenFor: 'the labels of an object' },
  keyConstant: { pattern: /key|label|anno/i, takenFor: 'an annotation or label key' },
  gateDefault: { pattern: /^(?:default|enabled)/i, takenFor: 'the default of a feature gate' },

  // Calls that look outside the process, or act there.
  fetch: {
    pattern:
      /^(?:Get|List|Describe|Fetch|Look[uU]p|Find|Load|Read|Query|Resolve|Search|Discover|ByIndex|Do|Head)(?![a-z])/,
    takenFor: 'a lookup',
  },
  action: {
    pattern:
      /^(?:Create|Update|Patch|Delete|Apply|Add|Enqueue|Put|Post|Set|Modify|Register|Deregister|Remove|Evict|Send|Publish|Push|Trigger|Dispatch)(?![a-z])/,
    takenFor: 'an action outside the process',
  },
  report: {
    pattern:
      /^(?:[lL]og|[dD]ebug|[iI]nfo|[wW]arn(?:ing)?|Record|Event|Observe|Report|Print|Trace|Emit|Dump|Track|Audit|Inc)(?:f|ln)?(?![a-z])|[eE]rror/,
    takenFor: 'a call that only tells people what happened',
  },
  halt: {
    pattern: /^(?:[fF]atal|[pP]anic|[eE]xit)(?:Depth)?(?:f|ln|w)?$|^(?:Goexit|FlushAndExit|[dD]ie)$/,
    takenFor: 'a call that may end the program',
  },

  // Calls that read or change what they are handed.
  getter: { pattern: /^Get\p{Lu}/u, takenFor: 'the field of that name' },
  copier: { pattern: /^DeepCopy(?:Into)?$/, takenFor: 'a copy of its receiver' },
  alteration: {
    pattern:
      /^(?:Set|Default|Merge|Mutate|Apply|Add|Remove|Normali[sz]e|Fill|Populate|Inject|Ensure|Override)(?![a-z])/,
    takenFor: 'a call that changes what it is handed',
  },
  harmless: {
    pattern:
      /^(?:Log|Record|Event|Observe|Report|Print|Debug|Trace|Notify|Emit|Info|Warn|Error|Dump|Track|Audit|Enqueue|Add$)|Finalizer|Reference|Condition/,
    takenFor: 'a call that leaves the keys and the spec of an object alone',
  },
  validator: { pattern: /^(?:Validate|Check)/, takenFor: 'a call that only reads what it is pointed at' },
  store: { pattern: /^(?:Store|Add|Put|Insert|Swap)$/, takenFor: 'a store into its receiver' },
  mutator: { pattern: /^(?:Insert|Add|Store|Put|Append|Register)/, takenFor: 'a call that changes its receiver' },
  filler: {
    pattern: /Unmarshal|Decode|^[lL]oad|^[rR]ead|^[pP]ars|Process|Merge|^Convert$|^Default$|Into$|Var[P]?$/,
    takenFor: 'a call that fills a struct without naming its fields',
  },
  decoder: { pattern: /^(?:Unmarshal\w*|Decode\w*|Sscanf?|FromUnstructured)$/, takenFor: 'a decoder' },
  encoder: { pattern: /^(?:Marshal\w*|Encode)$/, takenFor: 'an encoder' },
  write: { pattern: /^(?:Write(?:String|Byte|Rune)?|Encode)$/, takenFor: 'a write to its receiver' },
  writer: { pattern: /^New(?:Encoder|Writer)$/, takenFor: 'a writer that passes text on to its argument' },
  maker: { pattern: /(?:^|\.)New/, takenFor: 'a call that makes something new' },
  contextWrapper: {
    pattern: /^(?:Start(?:Span\w*)?|IntoContext|NewContext|ContextWith\w+)$/,
    takenFor: 'a call that gives back the context that it is handed',
  },
  plainFunction: {
    pattern: /^(?:Parse|New|Get|Is|Lookup|Split|Join|Sleep|After|Until|Since|Unix|Set)/,
    takenFor: 'a function, not a conversion',
  },

  comparison: { pattern: /Match|Equal|Differ|Changed|NeedsUpdate/i, takenFor: 'a comparison of two things' },

  // Results.
  sentence: { pattern: / /, takenFor: 'wording for people, since no caller does more than report it' },

  // Functions of the wiring.
  flagBinder: { pattern: /\wVarP?$/, takenFor: 'the definition of a flag' },
  gateTest: { pattern: /^(?:[iI]s)?(?:Feature|Gate)?[eE]nabled$/, takenFor: 'the test of a feature gate' },
  defaults: { pattern: /default|^new/i, takenFor: 'the place where defaults are set' },
  conversion: { pattern: /^(?:auto)?Convert_/, takenFor: 'a copy between two versions of one config' },
  forTests: { pattern: /ForTest(?:s|ing)?$/, takenFor: 'test code, which the controller does not run' },
} as const satisfies Record<string, Guess>;

export type GuessName = keyof typeof GUESSES;

/** A guess that an evaluation went by. */
export interface MadeGuess {
  guess: GuessName;
  name: string;
  site: Site | undefined;
}

/** For a guess that only says where to look. One that decides a result goes through `Engine.guess`, which reports it. */
export function looksLike(guess: GuessName, name: string): boolean {
  return GUESSES[guess].pattern.test(name);
}
