import { CannotRun } from '../../core/cannot-run.js';
import type { Level } from '../../github/jobs/job.js';

/** What the queue needs to know about a piece of work, and the work itself as JSON. */
export interface Entry<T> {
  /** An id that is queued, or finished within MEMORY_MS, is not taken again. */
  id: string;
  /** Within a level, installations take turns. */
  installation: number;
  level: Level;
  /** One entry of a lane runs at a time. Its commands also keep their order, across retries. */
  lane: string;
  /** Drops the earlier entries of this topic that never started. One that did start may have a check to complete. */
  topic?: string;
  notBefore?: number;
  work: T;
}

/** The right to run an entry. It lapses unless renewed, which is how work outlives a crash. */
export interface Claim<T> {
  entry: Entry<T>;
  /** When the entry could first have been claimed for this attempt. */
  dueAt: number;
  /** Earlier attempts that were released as failed. */
  failures: number;
  /** Earlier claims that lapsed. */
  crashes: number;
  /** False if the entry may be someone else's by now. */
  renew(): Promise<boolean>;
  finish(): Promise<void>;
  release(retry: { notBefore: number; failed: boolean }): Promise<void>;
}

/** Unfinished entries. `delayed` ones are not due yet. */
export type Depth = Record<'waiting' | 'delayed' | 'running', number>;

export interface Queue<T> {
  /** Resolves once the entries are stored. */
  add(entries: readonly Entry<T>[]): Promise<void>;
  /** Does not wait for work to arrive. Passes over the entries of the installation `except`. */
  claim(level: Level, except?: number): Promise<Claim<T> | undefined>;
  /** Keeps all of an installation's entries from being claimed. */
  hold(installation: number, until: number): Promise<void>;
  depth(level: Level): Promise<Depth>;
  close(): Promise<void>;
}

export const LEASE_MS = 15_000;

/** Longer than the seven days in which GitHub Enterprise Server can redeliver. */
export const MEMORY_MS = 8 * 24 * 3600_000;

/** Covers the layout of both back ends and the work stored in them. */
export const FORMAT_VERSION = 1;

export function newerFormat(where: string, found: number): CannotRun {
  return new CannotRun(
    'invalid-setting',
    `The queue in ${where} has format ${found}, and this pinledger knows ${FORMAT_VERSION}. Upgrade pinledger.`,
  );
}
