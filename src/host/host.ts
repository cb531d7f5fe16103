import type { Run } from './process.js';

export type Tool = 'git' | 'helm' | 'kyverno' | 'kustomize';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface HttpRequest {
  method?: 'GET' | 'HEAD' | 'POST';
  /** `authorization` goes to the first URL's origin only, never across a redirect to another. */
  headers?: Readonly<Record<string, string>>;
  body?: string;
  maxBytes?: number;
}

export interface HttpResponse {
  status: number;
  /** Where the answer came from, after redirects. */
  url: string;
  headers: Readonly<Record<string, string | undefined>>;
  body: Buffer;
}

/** Retries passing faults, follows redirects and obeys the host rules. A 4xx is an answer; an outage is CannotRun. */
export type Http = (url: string, request?: HttpRequest) => Promise<HttpResponse>;

export interface Credential {
  username: string;
  password: string;
  /** Nobody chose it for this address, so where it is refused the request is made without it. */
  isOptional?: boolean;
}

export type Client = 'git' | 'http';

/** A host name's IP addresses. */
export type Resolver = (hostname: string) => Promise<string[]>;

/** The command that runs another with no network. */
export interface Isolation {
  program: string;
  args: readonly string[];
}

/** Everything outside the process. The core reaches the world through this and nothing else. */
export interface Host {
  readonly run: Run;
  readonly http: Http;
  /** The path of a program, installed for the user first if need be. */
  tool(name: Tool): Promise<string>;
  /** The login for exactly this URL's host, if the caller has one to share. */
  credentialFor(url: string, client?: Client): Promise<Credential | undefined>;
  /** Where a connection to this URL must go; undefined for anywhere. Refuses what a confined host may not reach. */
  addressesFor(url: URL): Promise<string[] | undefined>;
  /** Undefined where the operating system offers none. */
  isolation(): Promise<Isolation | undefined>;
  /** Settings such as GOPROXY. In the service this holds none of the operator's secrets. */
  readonly env: Environment;
  /** Private to whoever the work is for: each App installation has its own. */
  readonly cacheDir: string;
  /** Whether the repository is a stranger's, whose files must not name local paths or private addresses. */
  readonly confined: boolean;
  progress(message: string): void;
  /** Hears of each look-up in the cache, by the kind of entry. */
  readonly onCacheLookup?: (kind: string, hit: boolean) => void;
}

export interface HostOptions {
  env: Environment;
  /** Overrides PINLEDGER_CACHE_DIR. */
  cacheDir?: string;
  confined?: boolean;
  /** Logins by host, such as an installation's token for its GitHub. A confined host has no others. */
  credentials?: (url: URL, client: Client) => Credential | undefined | Promise<Credential | undefined>;
  /** Stands in for DNS in the address rules. */
  resolve?: Resolver;
  progress?: (message: string) => void;
  onCacheLookup?: Host['onCacheLookup'];
}
