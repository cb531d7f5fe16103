import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { packageFile } from '../../../src/core/package.js';
import { eventually } from './eventually.js';

/** The settings of a service that talks to the stand-in `github`, and keeps its files in `directory`. */
export function settingsFor(github, directory) {
  return {
    APP_ID: String(github.appId),
    PRIVATE_KEY: github.privateKey,
    WEBHOOK_SECRET: github.secret,
    ...placeFor(github, directory),
  };
}

/** The same, before the App is registered. */
export function placeFor(github, directory) {
  return {
    GHE_HOST: new URL(github.url).host,
    GHE_PROTOCOL: 'http',
    HOST: '127.0.0.1',
    PORT: '0',
    PINLEDGER_ALLOW_HOSTS: '127.0.0.1',
    PINLEDGER_DATA_DIR: join(directory, 'data'),
    PINLEDGER_CACHE_DIR: join(directory, 'cache'),
    PINLEDGER_WORKERS: '2',
  };
}

/** The built `pinledger serve` or `pinledger worker`, in a process of its own. */
export class Instance {
  /** What it has printed, as it came and as parsed log records. */
  lines = [];
  records = [];
  errors = '';
  url = undefined;

  constructor(command, cwd, env) {
    this.process = spawn(process.execPath, [packageFile('dist/bin/pinledger.js'), command], {
      cwd,
      env: { PATH: process.env.PATH, HOME: cwd, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.process.stderr.on('data', (text) => (this.errors += text));
    this.exited = new Promise((resolve) => this.process.on('close', (code, signal) => resolve(signal ?? code)));
    createInterface({ input: this.process.stdout }).on('line', (line) => {
      this.lines.push(line);
      if (line.startsWith('{')) this.records.push(JSON.parse(line));
    });
  }

  get webhookUrl() {
    return `${this.url}/api/github/webhooks`;
  }

  async listening() {
    this.url = (await this.logged({ msg: 'listening' })).url;
    return this;
  }

  matching(fields) {
    return this.records.filter((record) => Object.entries(fields).every(([name, value]) => record[name] === value));
  }

  logged(fields) {
    return eventually(() => {
      const [record] = this.matching(fields);
      if (!record && this.process.exitCode !== null) throw new Error(`It exited:\n${this.errors}`);
      return record;
    });
  }

  /** The sum of the samples whose line starts with `prefix`. */
  async metric(prefix) {
    const lines = (await (await fetch(`${this.url}/metrics`)).text()).split('\n');
    return lines
      .filter((line) => line.startsWith(prefix))
      .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }

  /** Resolves to the exit status, or to the signal that ended it. */
  stop(signal = 'SIGTERM') {
    this.process.kill(signal);
    return this.exited;
  }
}
