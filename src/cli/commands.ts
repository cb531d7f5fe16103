import type { CommandSpec } from './command.js';

const narrowing = [{ flags: '--ledger <name>', description: 'only in this ledger' }];

const entryOptions = [
  {
    flags: '--entry <function>',
    description: 'directory:Function or directory:Receiver.Method',
    required: true,
    repeatable: true,
  },
  { flags: '--opaque <function>', description: 'a function not to look into, written like an entry', repeatable: true },
];
const optionalEntries = entryOptions.map((option) => ({ ...option, required: false }));

const rangeOptions = [
  { flags: '--from <ref>', description: 'the older ref', required: true },
  { flags: '--to <ref>', description: 'the newer ref', required: true },
];

const subjectOptions = [
  { flags: '--ref <ref>', description: 'a tag, branch or commit of the source' },
  ...optionalEntries,
  { flags: '--given <id=json>', description: 'the value of a setting or a lookup; null is absent', repeatable: true },
];

const everything = {
  flags: '--all',
  description: 'list every finding, place and change, however many screens it takes',
};

export const commands: CommandSpec[] = [
  {
    usage: 'review [dir]',
    summary: 'Say what each chart bump since the base changes for this repository',
    options: [
      { flags: '--base <ref>', description: 'the branch that this one left (default: the main branch)' },
      everything,
    ],
    formats: ['sarif', 'markdown', 'patch'],
    examples: [
      'pinledger review',
      'pinledger review --base HEAD~1 --all',
      'pinledger review --format patch | git apply',
    ],
    load: () => import('./commands/review.js'),
  },
  {
    usage: 'audit [dir]',
    summary: 'List the keys, flags and gates in use that the pinned versions do not have',
    options: [{ flags: '--chart <name>', description: 'only this chart', repeatable: true }, everything],
    formats: ['sarif', 'markdown', 'patch'],
    examples: ['pinledger audit', 'pinledger audit --chart external-dns'],
    load: () => import('./commands/audit.js'),
  },
  {
    usage: 'init [dir]',
    summary: 'Find the pins, policies and tests, write a first configuration and sync it',
    options: [
      { flags: '--chart <name>', description: 'set up this chart, whatever the policies mention', repeatable: true },
      { flags: '--source <source>', description: "the controller's git URL or path, where its chart does not tell" },
      { flags: '--tag <form>', description: "the form of the source's tags, such as release-{appVersion}" },
      { flags: '--keys', description: 'watch only the keys that the policies use, and no function' },
      { flags: '--no-presets', description: 'propose deciding functions even for a known controller' },
    ],
    examples: ['pinledger init', 'pinledger init --chart tollgate --source https://git.example.com/tollgate'],
    load: () => import('./commands/init.js'),
  },
  {
    usage: 'presets',
    summary: 'List the controllers that need no source or function in the configuration',
    examples: ['pinledger presets'],
    load: () => import('./commands/presets.js'),
  },
  {
    usage: 'check [dir]',
    summary: 'Hold the pins, the ledger, the policies and their tests against each other',
    options: [
      { flags: '--offline', description: 'judge by the files alone: fetch, render and derive nothing' },
      { flags: '--latest', description: 'say what a bump to the newest published chart will ask for' },
      { flags: '--verbose', description: 'show every finding, change and diff' },
    ],
    formats: ['sarif'],
    examples: ['pinledger check', 'pinledger check --offline', 'pinledger check --format sarif > pinledger.sarif'],
    load: () => import('./commands/check.js'),
  },
  {
    usage: 'sync [dir]',
    summary: 'Derive the inputs at the pinned versions, and write them to the ledger',
    options: [{ flags: '--verbose', description: 'show every finding, change and diff' }],
    examples: ['pinledger sync'],
    load: () => import('./commands/sync.js'),
  },
  {
    usage: 'decide [id-and-status...]',
    summary: 'Record that the policy reads an input (read), does not (unread), or need not (plumbing)',
    options: [
      { flags: '--reason <text>', description: 'why it is unread or plumbing, or why a value is excused' },
      { flags: '--evidence <text>', description: 'a string in the policy that shows it is read' },
      { flags: '--policy <name>', description: 'the policy that must hold the evidence' },
      { flags: '--rule <name>', description: 'the rule that must hold the evidence' },
      { flags: '--excuse <value>', description: 'a compared value that the policy may lack', repeatable: true },
      { flags: '--decision <name>', description: 'only in this decision' },
      ...narrowing,
    ],
    examples: [
      'pinledger decide aws-load-balancer-internal read',
      'pinledger decide lookup:ListLoadBalancers unread --reason "Admission cannot ask AWS."',
      `pinledger decide 'field:*' 'env:*' plumbing --reason "Only for logging."`,
      'pinledger decide',
    ],
    load: () => import('./commands/decide.js'),
  },
  {
    usage: 'accept [decision]',
    summary: 'Record that changed logic or values were reviewed',
    options: narrowing,
    examples: ['pinledger accept', 'pinledger accept service-scheme'],
    load: () => import('./commands/accept.js'),
  },
  {
    usage: 'explain <id>',
    summary: 'Show where the controller reads an input, what beats it, and how the ledger accounts for it',
    examples: ['pinledger explain flag:load-balancer-class'],
    load: () => import('./commands/explain.js'),
  },
  {
    usage: 'prove [dir]',
    summary: 'Show that a test fails when the policy stops reading an input, for each one marked read',
    formats: ['sarif'],
    examples: ['pinledger prove'],
    load: () => import('./commands/prove.js'),
  },
  {
    usage: 'verify [dir]',
    summary: 'Look for objects on which a policy and the controller disagree',
    options: [
      { flags: '--propose', description: 'draft mirrors from what the policies do today' },
      { flags: '--write-tests', description: 'save a covering set of the objects as a Kyverno suite' },
    ],
    formats: ['sarif'],
    examples: ['pinledger verify', 'pinledger verify --propose', 'pinledger verify --write-tests'],
    load: () => import('./commands/verify.js'),
  },
  {
    usage: 'pins [dir]',
    summary: 'List every chart pin in a repository',
    options: [
      {
        flags: '--chart <name>',
        description: 'only this chart; a pin that cannot be read is then an error',
        repeatable: true,
      },
      { flags: '--values', description: 'also print the values of each installation' },
    ],
    examples: ['pinledger pins', 'pinledger pins --chart aws-load-balancer-controller --values'],
    load: () => import('./commands/pins.js'),
  },
  {
    usage: 'action',
    summary: 'Run the gate and the review in a GitHub Actions workflow',
    examples: ['GITHUB_TOKEN=${{ github.token }} pinledger action'],
    load: () => import('./commands/action.js'),
  },
  {
    usage: 'serve',
    summary: 'Run the GitHub App, or register it if no App is configured',
    examples: ['pinledger serve', 'HOST=0.0.0.0 REDIS_URL=redis://redis:6379 pinledger serve'],
    load: () => import('./commands/serve.js'),
  },
  {
    usage: 'worker',
    summary: "Run the App's jobs from Redis on one more machine",
    examples: ['REDIS_URL=redis://redis:6379 pinledger worker'],
    load: () => import('./commands/worker.js'),
  },
  {
    usage: 'test <dir...>',
    summary: 'Run Kyverno tests, and fail the rows that kyverno test would pass without checking',
    options: [
      { flags: '-f, --file-name <name>', description: 'the name of the test files (default: kyverno-test.yaml)' },
      {
        flags: '-t, --test-case-selector <selector>',
        description: 'only the rows that match policy=NAME,rule=NAME,resource=NAME',
      },
    ],
    formats: ['junit'],
    examples: ['pinledger test .', "pinledger test policies -t 'policy=subnets-*' --format junit"],
    load: () => import('./commands/test.js'),
  },
  {
    usage: 'doctor',
    summary: 'Check the tools and any registered App, and say how to mend them',
    options: [{ flags: '--install', description: 'install the missing ones for this user' }],
    examples: ['pinledger doctor', 'pinledger doctor --install'],
    load: () => import('./commands/doctor.js'),
  },
  {
    usage: 'derive <source>',
    summary: 'List all that a controller reads or, with --entry, the inputs of one decision',
    options: [
      { flags: '--ref <ref>', description: 'a tag, branch or commit' },
      ...optionalEntries,
      { flags: '--verbose', description: 'also list what was guessed from a name' },
    ],
    examples: [
      'pinledger derive https://github.com/kubernetes-sigs/external-dns --ref v0.22.0',
      'pinledger derive https://github.com/istio/istio --ref 1.30.3 --entry pkg/kube/inject:injectRequired',
    ],
    load: () => import('./commands/derive.js'),
  },
  {
    usage: 'diff <source>',
    summary: 'Show what changed between two refs in all that a controller reads or, with --entry, in one decision',
    options: [...rangeOptions, ...optionalEntries],
    examples: [
      'pinledger diff ../external-dns --from v0.21.0 --to v0.22.0',
      'pinledger diff ../istio --from 1.26.8 --to 1.27.0 --entry pkg/kube/inject:injectRequired',
    ],
    load: () => import('./commands/diff.js'),
  },
  {
    usage: 'history <source>',
    summary: 'List the releases in which a decision changed, and how',
    options: [...rangeOptions, ...entryOptions],
    examples: ['pinledger history ../istio --from 1.26.0 --to 1.30.3 --entry pkg/kube/inject:injectRequired'],
    load: () => import('./commands/history.js'),
  },
  {
    usage: 'evaluate <source|decision>',
    summary: "Give the controller's answer for each object, with the inputs that decided it",
    options: [
      ...subjectOptions,
      {
        flags: '--objects <path>',
        description: 'a file or a folder of manifests (default: standard input)',
        repeatable: true,
      },
    ],
    examples: [
      'kubectl get services -A -o yaml | pinledger evaluate service-scheme',
      'pinledger evaluate ../istio --ref 1.30.3 --entry pkg/kube/inject:injectRequired --objects pods.yaml --given field:Config.policy=enabled',
    ],
    load: () => import('./commands/evaluate.js'),
  },
  {
    usage: 'table <source|decision>',
    summary: 'Show a decision as conditions and outcomes, with an example for each row',
    options: [
      ...subjectOptions,
      { flags: '--base <path>', description: 'an object for the examples to start from' },
      { flags: '--examples', description: 'print the example of each row as YAML' },
    ],
    formats: ['markdown', 'mermaid'],
    examples: [
      'pinledger table service-scheme',
      'pinledger table ../istio --ref 1.30.3 --entry pkg/kube/inject:injectRequired --format mermaid',
    ],
    load: () => import('./commands/table.js'),
  },
];
