import type { Redis } from 'ioredis';
import type { Level } from '../../github/jobs/job.js';
import { type Entry, MEMORY_MS } from './queue.js';

export const PREFIX = 'pinledger';

/** BullMQ's largest priority. Turns restart whenever a level runs empty; past this one, arrival decides. */
const LAST_TURN = 2 ** 21 - 1;

/** The pause before a blocked entry is looked at again, for each entry ahead of it in its lane. */
const LANE_WAIT_MS = 200;

/** Every script starts by naming the keys of its entry. */
const PRELUDE = `
  local state, topic, commands, lock, hold, turns, arrivals = unpack(KEYS)
  local id, installation, isCommand, hasTopic = ARGV[1], ARGV[2], ARGV[3] == 'true', ARGV[4] == 'true'
  local finished = redis.call('GET', state) == 'finished'`;

const SCRIPTS = {
  number: `
    if finished then return nil end
    redis.call('SET', state, redis.call('INCR', arrivals), 'NX', 'PX', ${MEMORY_MS})
    return tonumber(redis.call('GET', state))`,

  nextTurn: `
    local current, last = unpack(redis.call('HMGET', turns, 'current', installation))
    local turn = math.min(math.max(tonumber(current) or 1, (tonumber(last) or 0) + 1), ${LAST_TURN})
    redis.call('HSET', turns, installation, turn)
    return turn`,

  announce: `
    local arrival = tonumber(ARGV[5])
    if finished then return end
    if isCommand then redis.call('ZADD', commands, arrival, id) end
    if hasTopic and arrival > (tonumber(redis.call('GET', topic)) or 0) then
      redis.call('SET', topic, arrival, 'PX', ${MEMORY_MS})
    end`,

  admit: `
    local arrival, started, turn, token, lease = tonumber(ARGV[5]), ARGV[6] == 'true', ARGV[7], ARGV[8], ARGV[9]
    local superseded = hasTopic and arrival < (tonumber(redis.call('GET', topic)) or 0)
    if finished or (superseded and not started) then return 'drop' end
    local held = redis.call('PTTL', hold)
    if held > 0 then return held end
    local ahead = isCommand and redis.call('ZCOUNT', commands, '-inf', '(' .. arrival) or 0
    if ahead > 0 or not redis.call('SET', lock, token, 'NX', 'PX', lease) then return (ahead + 1) * ${LANE_WAIT_MS} end
    if isCommand then redis.call('ZADD', commands, arrival, id) end
    if tonumber(turn) > (tonumber(redis.call('HGET', turns, 'current')) or 0) then
      redis.call('HSET', turns, 'current', turn)
    end
    return 'run'`,

  renew: `return redis.call('GET', lock) == ARGV[5] and redis.call('PEXPIRE', lock, ARGV[6]) or 0`,

  unlock: `if redis.call('GET', lock) == ARGV[5] then redis.call('DEL', lock) end`,

  markFinished: `
    redis.call('SET', state, 'finished', 'PX', ${MEMORY_MS})
    redis.call('ZREM', commands, id)`,
};

export interface Candidate {
  arrival: number;
  started: boolean;
  turn: number;
  token: string;
}

/** What BullMQ lacks: turns, lanes, topics, holds and a memory of finished ids. Each step is atomic and can be repeated. */
export class RedisRules {
  readonly #redis: Redis;
  readonly #leaseMs: number;

  constructor(redis: Redis, leaseMs: number) {
    this.#redis = redis;
    this.#leaseMs = leaseMs;
  }

  /** The entry's place in the order of arrival, the same for a duplicate. Null if it has finished. */
  async number(entry: Entry<unknown>): Promise<number | null> {
    return (await this.#run('number', entry)) as number | null;
  }

  /** An installation's entries get consecutive turns, from the one now being served. */
  async nextTurn(entry: Entry<unknown>): Promise<number> {
    return (await this.#run('nextTurn', entry)) as number;
  }

  /** The latest turn that any other installation has been given on the entry's level, or 0. */
  async lastTurnOfOthers({ level, installation }: Entry<unknown>): Promise<number> {
    const turns = Object.entries(await this.#redis.hgetall(key('turns', level)));
    const others = turns.filter(([owner]) => owner !== 'current' && owner !== String(installation));
    return others.reduce((last, [, turn]) => Math.max(last, Number(turn)), 0);
  }

  async restartTurns(level: Level): Promise<void> {
    await this.#redis.del(key('turns', level));
  }

  /** Lets a stored entry supersede and block others. */
  async announce(entry: Entry<unknown>, arrival: number): Promise<void> {
    await this.#run('announce', entry, arrival);
  }

  /** Locks the lane if the entry may run. A number is the milliseconds to wait before asking again. */
  async admit(entry: Entry<unknown>, { arrival, started, turn, token }: Candidate): Promise<'run' | 'drop' | number> {
    return (await this.#run('admit', entry, arrival, started, turn, token, this.#leaseMs)) as 'run' | 'drop' | number;
  }

  async renew(entry: Entry<unknown>, token: string): Promise<boolean> {
    return (await this.#run('renew', entry, token, this.#leaseMs)) === 1;
  }

  async unlock(entry: Entry<unknown>, token: string): Promise<void> {
    await this.#run('unlock', entry, token);
  }

  async markFinished(entry: Entry<unknown>): Promise<void> {
    await this.#run('markFinished', entry);
  }

  async hold(installation: number, forMs: number): Promise<void> {
    const extend = `if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end`;
    if (forMs >= 1) await this.#redis.eval(extend, 1, key('hold', installation), Math.ceil(forMs));
  }

  #run(script: keyof typeof SCRIPTS, entry: Entry<unknown>, ...rest: (string | number | boolean)[]): Promise<unknown> {
    const { id, installation, level, lane, topic } = entry;
    const keys = [
      key('state', id),
      key('topic', topic ?? ''),
      key('commands', lane),
      key('lock', lane),
      key('hold', installation),
      key('turns', level),
      `${PREFIX}:arrivals`,
    ];
    const args = [id, installation, level === 'command', topic !== undefined, ...rest].map(String);
    return this.#redis.eval(PRELUDE + SCRIPTS[script], keys.length, ...keys, ...args);
  }
}

function key(kind: string, name: string | number): string {
  return `${PREFIX}:${kind}:${name}`;
}
