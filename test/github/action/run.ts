import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pinledger } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';

/** Runs `pinledger action` as a workflow on the stand-in would. */
export function actionIn(world) {
  async function action(repository, name, event, { readOnly = false, env = {} } = {}) {
    const directory = scratch({ 'event.json': JSON.stringify(event), 'summary.md': '' });
    const result = await pinledger(directory, ['action'], {
      GITHUB_API_URL: world.github.baseUrl,
      GITHUB_TOKEN: world.github.issueToken(1, { readOnly }),
      GITHUB_REPOSITORY: `${repository.owner}/${repository.name}`,
      GITHUB_REPOSITORY_ID: String(repository.id),
      GITHUB_SHA: repository.branches.get('main'),
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: join(directory, 'event.json'),
      GITHUB_STEP_SUMMARY: join(directory, 'summary.md'),
      PINLEDGER_ALLOW_HOSTS: world.context.env.PINLEDGER_ALLOW_HOSTS,
      GOPROXY: 'off',
      ...env,
    });
    return { ...result, summary: readFileSync(join(directory, 'summary.md'), 'utf8') };
  }

  function onPull({ repository, pull }, options) {
    return action(repository, 'pull_request', { pull_request: repository.pullJson(pull) }, options);
  }

  return { action, onPull };
}
