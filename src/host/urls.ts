import { unescape } from 'node:querystring';
import type { Credential } from './host.js';

/** The URL, if it is an http or https one. */
export function webUrl(text: string, base?: string | URL): URL | undefined {
  const url = URL.canParse(text, base?.toString()) ? new URL(text, base) : undefined;
  return url?.protocol === 'https:' || url?.protocol === 'http:' ? url : undefined;
}

export function portOf(url: URL): string {
  return url.port || (url.protocol === 'https:' ? '443' : '80');
}

/** Takes `user:password@` out of every URL in a text that people will see. */
export function withoutLogins(text: string): string {
  return text.replace(/(https?:\/\/|oci:\/\/)[^/\s]*@/gi, '$1');
}

export function loginIn({ username, password }: URL): Credential | undefined {
  return username || password ? { username: unescape(username), password: unescape(password) } : undefined;
}

export function basicAuthorization({ username, password }: Credential): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

/** Without its login, or its query, which may be a signature. */
export function shownUrl(url: URL | string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
