import type Database from 'libsql';
import type { Level } from '../../github/jobs/job.js';
import { type Claim, type Depth, type Entry, LEASE_MS, MEMORY_MS, type Queue } from './queue.js';
import { Batches } from './sqlite-batches.js';
import { openDatabase } from './sqlite-schema.js';

/** The longest-due entry that may run, of the installation whose last turn is longest ago. */
const NEXT = `
  SELECT (
    SELECT arrival FROM entries AS entry
    WHERE level = :level AND installation = turns.installation AND due_at <= :now
      AND NOT EXISTS (SELECT 1 FROM entries WHERE lane = entry.lane AND leased_until > :now)
      AND NOT (level = 'command' AND EXISTS (
        SELECT 1 FROM entries INDEXED BY entries_lane
        WHERE lane = entry.lane AND level = 'command' AND arrival < entry.arrival))
    ORDER BY due_at, arrival LIMIT 1
  ) AS next
  FROM turns
  WHERE level = :level AND installation IS NOT :except AND next IS NOT NULL
    AND installation NOT IN (SELECT installation FROM holds WHERE until > :now)
  ORDER BY last_turn, rowid LIMIT 1`;

/** Matches only while no later claim has been made. */
const STILL_OURS = 'id = :id AND claims = :claims';

interface ClaimedRow {
  json: string;
  due_at: number;
  claims: number;
  failures: number;
  crashes: number;
}

type Values = Record<string, string | number | null>;

export class SqliteQueue<T> implements Queue<T> {
  readonly #database: Database.Database;
  readonly #batches: Batches;
  readonly #statements = new Map<string, Database.Statement<[Values]>>();
  readonly #leaseMs: number;

  constructor(file: string, leaseMs = LEASE_MS) {
    this.#database = openDatabase(file);
    this.#batches = new Batches(this.#database, file);
    this.#leaseMs = leaseMs;
  }

  add(entries: readonly Entry<T>[]): Promise<void> {
    // Nothing else needs to last: whatever else is lost only makes a job run again.
    const mustLast = entries.length > 0;
    return this.#batches.run((now) => entries.forEach((entry) => this.#insert(entry, now)), { mustLast });
  }

  claim(level: Level, except?: number): Promise<Claim<T> | undefined> {
    return this.#batches.run((now) => {
      const [row] = this.#sql(
        `UPDATE entries SET claims = claims + 1, crashes = crashes + (leased_until > 0), leased_until = :until
         WHERE arrival = (${NEXT}) RETURNING json, due_at, claims, failures, crashes`,
      ).all({ level, except: except ?? null, now, until: now + this.#leaseMs }) as ClaimedRow[];
      if (!row) return undefined;
      const claim = this.#claimOf(row);
      this.#sql(
        `UPDATE turns SET last_turn = (SELECT max(last_turn) + 1 FROM turns WHERE level = :level)
         WHERE level = :level AND installation = :installation`,
      ).run({ level, installation: claim.entry.installation });
      return claim;
    });
  }

  hold(installation: number, until: number): Promise<void> {
    return this.#batches.run(() => {
      const upsert =
        'INSERT INTO holds VALUES (:installation, :until) ON CONFLICT DO UPDATE SET until = max(until, :until)';
      this.#sql(upsert).run({ installation, until });
    });
  }

  depth(level: Level): Promise<Depth> {
    return this.#batches.run((now) => {
      const { total, delayed, running } = this.#sql(
        `SELECT count(*) AS total, total(due_at > :now) AS delayed, total(leased_until > :now) AS running
         FROM entries WHERE level = :level`,
      ).get({ level, now }) as Record<'total' | 'delayed' | 'running', number>;
      return { waiting: total - delayed - running, delayed, running };
    });
  }

  async close(): Promise<void> {
    // Waits for the steps that were asked for, whose callers hear of any failure.
    await this.#batches.run(() => undefined).catch(() => undefined);
    this.#statements.clear();
    this.#database.close();
  }

  #insert(entry: Entry<T>, now: number): void {
    const { id, installation, level, lane, topic = null, notBefore = 0 } = entry;
    const known = 'SELECT 1 FROM entries WHERE id = :id UNION ALL SELECT 1 FROM finished WHERE id = :id';
    if (this.#sql(known).get({ id })) return;
    const superseded = 'FROM entries WHERE topic = :topic AND claims = 0';
    this.#sql(`INSERT INTO finished SELECT id, :now ${superseded}`).run({ topic, now });
    this.#sql(`DELETE ${superseded}`).run({ topic });
    this.#sql('INSERT OR IGNORE INTO turns VALUES (:level, :installation, 0)').run({ level, installation });
    this.#sql(
      `INSERT INTO entries (id, installation, level, lane, topic, json, due_at)
         VALUES (:id, :installation, :level, :lane, :topic, :json, :due)`,
    ).run({ id, installation, level, lane, topic, json: JSON.stringify(entry), due: Math.max(now, notBefore) });
  }

  #claimOf({ json, due_at: dueAt, claims, failures, crashes }: ClaimedRow): Claim<T> {
    const entry = JSON.parse(json) as Entry<T>;
    const { id } = entry;
    return {
      entry,
      dueAt,
      failures,
      crashes,
      renew: () =>
        this.#batches.run((now) => {
          const extend = `UPDATE entries SET leased_until = :until WHERE ${STILL_OURS} AND leased_until > :now`;
          return this.#sql(extend).run({ id, claims, now, until: now + this.#leaseMs }).changes > 0;
        }),
      finish: () =>
        this.#batches.run((now) => {
          if (this.#sql(`DELETE FROM entries WHERE ${STILL_OURS}`).run({ id, claims }).changes === 0) return;
          this.#sql('INSERT INTO finished VALUES (:id, :now)').run({ id, now });
          this.#sql('DELETE FROM finished WHERE at < :before').run({ before: now - MEMORY_MS });
        }),
      release: ({ notBefore, failed }) =>
        this.#batches.run((now) => {
          this.#sql(
            `UPDATE entries SET leased_until = 0, due_at = :due, failures = failures + :failed WHERE ${STILL_OURS}`,
          ).run({ id, claims, due: Math.max(now, notBefore), failed: Number(failed) });
        }),
    };
  }

  #sql(source: string): Database.Statement<[Values]> {
    const statement = this.#statements.get(source) ?? this.#database.prepare<Values>(source);
    this.#statements.set(source, statement);
    return statement;
  }
}
