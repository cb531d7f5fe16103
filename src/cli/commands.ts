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
];
