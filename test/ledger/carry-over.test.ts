import fc from 'fast-check';
import { acceptDecision, unacceptedVersions } from '../../src/ledger/accept.js';
import { editLedger, parseLedger } from '../../src/ledger/file.js';
import { reconcile } from '../../src/ledger/reconcile.js';
import { withConfiguredNames } from '../../src/ledger/renamed-decisions.js';
import { driftsOf } from '../../src/ledger/value-drift.js';
import { isAccepted } from '../../src/ledger/versions.js';
import { commitOf, ENTRY, FLAG, version } from '../support/ledger.js';

// Each major version has logic of its own. 1.0 and 1.1 are two charts of one commit.
const VERSIONS = ['1.0', '1.1', '2.0', '3.0'];
const VALUES = ['a', 'b', 'c'];

/** The rule of docs/ledger.md, by someone who sees every environment for what it is and needs no names. */
class Model {
  environments = [0, 1, 2].map((id) => ({
    version: '1.0',
    value: id === 0 ? 'b' : 'a',
    reviewed: id === 0 ? 'b' : 'a',
    givenUp: new Map(),
  }));
  accepted = new Set([commitOf(1)]);

  at(label) {
    return this.environments.filter((each) => each.version === label);
  }

  valueOf(label) {
    const [first, ...others] = this.at(label).flatMap(({ value, reviewed }) => [value, reviewed]);
    return others.every((other) => other === first) ? first : undefined;
  }

  brings(environment, version, value) {
    if (version === environment.version || !this.accepted.has(commitOf(version[0]))) return false;
    return value === this.valueOf(version) || value === environment.givenUp.get(version);
  }

  change(index, { version, value }) {
    const environment = this.environments[index];
    const { givenUp, ...left } = environment;
    if (this.brings(environment, version, value)) environment.reviewed = value;
    Object.assign(environment, { version, value });
    if (left.value === left.reviewed && left.value !== value) givenUp.set(left.version, left.value);
    givenUp.delete(version);
  }

  accept() {
    for (const environment of this.environments) {
      environment.reviewed = environment.value;
      this.accepted.add(commitOf(environment.version[0]));
    }
  }
}

/** The ledger, which knows only names and is saved as text after each step. */
class Repository {
  names = ['staging', 'eu', 'us'];
  decision = 'exposure';

  get record() {
    return this.ledger.decisions[this.decision];
  }

  save(ledger) {
    this.ledger = parseLedger('x', editLedger('x', undefined, ledger)[0].after).ledger;
  }

  sync({ environments }) {
    const configured = { chart: 'tollgate', entries: { [this.decision]: ENTRY } };
    const recorded = this.ledger && withConfiguredNames(this.ledger, configured);
    const versions = VERSIONS.flatMap((label) => {
      const values = environments.flatMap((each, index) =>
        each.version === label ? [[this.names[index], each.value]] : [],
      );
      const isNew = recorded && !isAccepted(recorded.decisions[this.decision], commitOf(label[0]));
      const { decisions, ...facts } = version(label, Object.fromEntries(values), {
        unreviewed: isNew ? { since: commitOf(1), changes: [] } : undefined,
      });
      return values.length > 0 ? [{ ...facts, decisions: { [this.decision]: decisions.exposure } }] : [];
    });
    this.ledger = reconcile(recorded, { ...configured, versions });
  }

  waiting() {
    const drifts = driftsOf(this.record.symbols[FLAG]);
    return {
      logic: unacceptedVersions(this.ledger, this.record).map(([label]) => label),
      values: this.names.filter((name) => drifts.some(({ environment = name }) => environment === name)),
    };
  }
}

const maybe = (...choices) => fc.option(fc.constantFrom(...choices), { nil: undefined, freq: 2 });
const step = fc.record({
  environment: fc.nat(2),
  version: maybe(...VERSIONS),
  value: maybe(...VALUES),
  moves: fc.boolean(),
  renamesDecision: fc.boolean(),
  accepts: fc.boolean(),
});

function play(steps, environments) {
  const [model, repository] = [new Model(), new Repository()];
  model.environments.length = repository.names.length = environments;
  repository.sync(model);
  for (const [count, { environment, version, value, moves, renamesDecision, accepts }] of steps.entries()) {
    const index = environment % environments;
    const now = model.environments[index];
    model.change(index, { version: version ?? now.version, value: value ?? now.value });
    if (moves) repository.names[index] = `moved${count}`;
    if (renamesDecision) repository.decision = `renamed${count}`;
    repository.sync(model);
    repository.save(repository.ledger);
    expect(repository.waiting()).toEqual({
      logic: VERSIONS.filter((label) => model.at(label).length > 0 && !model.accepted.has(commitOf(label[0]))),
      values: repository.names.filter((_, at) => model.environments[at].value !== model.environments[at].reviewed),
    });

    const once = repository.ledger;
    repository.sync(model);
    expect(repository.ledger).toEqual(once);
    if (!accepts) continue;
    model.accept();
    acceptDecision(repository.ledger, repository.record);
  }
}

test.each([1, 2, 3])('with %i environments, the ledger waits for just what the rule says', (environments) => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 4, maxLength: 14, size: 'max' }), (steps) => play(steps, environments)),
    { seed: 1, numRuns: 80 },
  );
});
