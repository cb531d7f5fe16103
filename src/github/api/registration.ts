import { readFileSync } from 'node:fs';
import { Octokit } from '@octokit/rest';
import { packageFile } from '../../core/package.js';
import type { Environment } from '../../host/host.js';
import { parseYaml } from '../../yaml/document.js';
import { clientOptions } from './client.js';

export interface Registration {
  /** GitHub's web address. */
  github: string;
  /** Who will own the App; absent for the person who registers it. */
  organization?: string;
  webhookUrl: string;
  /** Where GitHub sends the browser afterwards, with a `code` and the `state`. */
  returnUrl: string;
  state: string;
}

export interface Credentials {
  appId: number;
  privateKey: string;
  webhookSecret: string;
  installUrl: string;
}

export interface Manifest {
  default_permissions: Record<string, string>;
  default_events: string[];
}

export function readManifest(): Manifest {
  return parseYaml(readFileSync(packageFile('app.yml'), 'utf8'), 'app.yml')[0]?.value as Manifest;
}

/** The form by which a browser asks GitHub to create an App from app.yml. */
export function manifestForm(registration: Registration): { action: string; manifest: string } {
  const { github, organization, webhookUrl, returnUrl, state } = registration;
  const owner = organization ? `/organizations/${encodeURIComponent(organization)}` : '';
  return {
    action: `${github}${owner}/settings/apps/new?state=${encodeURIComponent(state)}`,
    manifest: JSON.stringify({
      url: new URL(webhookUrl).origin,
      ...readManifest(),
      hook_attributes: { url: webhookUrl },
      redirect_url: returnUrl,
    }),
  };
}

/** A code works once, within an hour. */
export async function redeemCode(api: string, code: string, env: Environment): Promise<Credentials> {
  const { data } = await new Octokit(clientOptions(api, env)).rest.apps.createFromManifest({ code });
  return {
    appId: data.id,
    privateKey: data.pem,
    webhookSecret: data.webhook_secret ?? '',
    installUrl: `${data.html_url}/installations/new`,
  };
}
