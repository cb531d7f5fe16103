import { readFileSync } from 'node:fs';
import { Octokit } from '@octokit/rest';
import { packageFile } from '../../core/package.js';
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

/** The form by which a browser asks GitHub to create an App from app.yml. */
export function manifestForm(registration: Registration): { action: string; manifest: string } {
  const { github, organization, webhookUrl, returnUrl, state } = registration;
  const [declared] = parseYaml(readFileSync(packageFile('app.yml'), 'utf8'), 'app.yml');
  const owner = organization ? `/organizations/${encodeURIComponent(organization)}` : '';
  return {
    action: `${github}${owner}/settings/apps/new?state=${encodeURIComponent(state)}`,
    manifest: JSON.stringify({
      url: new URL(webhookUrl).origin,
      ...(declared?.value as object),
      hook_attributes: { url: webhookUrl },
      redirect_url: returnUrl,
    }),
  };
}

/** A code works once, within an hour. */
export async function redeemCode(api: string, code: string): Promise<Credentials> {
  const { data } = await new Octokit({ ...clientOptions, baseUrl: api }).rest.apps.createFromManifest({ code });
  return {
    appId: data.id,
    privateKey: data.pem,
    webhookSecret: data.webhook_secret ?? '',
    installUrl: `${data.html_url}/installations/new`,
  };
}
