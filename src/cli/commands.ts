import type { CommandSpec } from './command.js';

export const commands: CommandSpec[] = [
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
    summary: 'Say which tools are missing, and how to get them',
    options: [{ flags: '--install', description: 'install the missing ones for this user' }],
    examples: ['pinledger doctor', 'pinledger doctor --install'],
    load: () => import('./commands/doctor.js'),
  },
];
