import { CannotRun } from '../core/cannot-run.js';
import { listed } from '../core/words.js';
import type { HttpResponse } from '../host/host.js';
import { shownUrl, withoutLogins } from '../host/urls.js';
import { nearby } from '../source/nearby.js';
import type { ChartName } from './types.js';

export function notPublished({ repository, chart }: ChartName, wanted: string, versions: readonly string[]): CannotRun {
  const message =
    versions.length === 0
      ? `${withoutLogins(repository)} has no chart ${chart}. Check the chart's name and its repository.`
      : `${withoutLogins(repository)} has no version ${wanted} of ${chart}. ` +
        `The nearest are ${listed(nearby(wanted, versions))}. Pin one that is published.`;
  return new CannotRun('chart-not-found', message);
}

/** The body of an answer that had to be a 200. */
export function bodyOf({ status, url, body }: HttpResponse, confined: boolean): Buffer {
  if (status === 200) return body;
  const login = confined
    ? 'The App has no login for it: check the URL, or ask its operator to set PINLEDGER_CREDENTIALS_<installation id>.'
    : 'Check the URL, and log in with helm or set PINLEDGER_CREDENTIALS.';
  const remedy = status === 401 || status === 403 ? login : "Check the chart's repository URL.";
  throw new CannotRun('fetch-failed', `${shownUrl(url)} answered ${status}. ${remedy}`);
}

export function checkDigest(what: string, actual: string, expected: string | undefined): void {
  if (expected === undefined || actual === expected) return;
  const message = `${what} has the digest ${actual}, but should have ${expected}. Tell its publisher.`;
  throw new CannotRun('checksum-mismatch', message);
}
