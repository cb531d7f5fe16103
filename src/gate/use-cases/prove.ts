import type { Watch } from '../../config/load.js';
import { blaming } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { uniqueBy } from '../../core/values.js';
import { count, listed, quoted } from '../../core/words.js';
import type { Host } from '../../host/host.js';
import type { Ledger } from '../../ledger/schema.js';
import { parseId, pathOfSymbol } from '../../ledger/symbols.js';
import { allOf } from '../../ledger/varying.js';
import type { Locate } from '../../ledger/verdicts.js';
import { withClusterKyverno } from '../../policy/cluster-release.js';
import { proveInputs } from '../../policy/prove.js';
import type { Tree } from '../../tree/tree.js';
import { evidenceOf, readSymbols } from '../verdicts/evidence.js';
import { openLedgers } from '../facts/ledger-files.js';
import { testPolicies } from '../facts/policies.js';
import { orCouldNotRun, reportOf, type Outcome, type Proof } from '../report.js';
import { locateIn } from '../summary.js';

/** Shows, for each `read` symbol, which test rows fail once the policy stops reading it. */
export function prove(tree: Tree, given: Host): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const { config, ledgers } = await openLedgers(tree);
    const host = withClusterKyverno(given, config.kyverno);
    const findings: Finding[] = [];
    const proofs: Proof[] = [];
    for (const { watch, file } of ledgers) {
      const tested = await testPolicies(tree, host, config, watch);
      findings.push(...tested.findings);
      // A test that fails anyway would seem to prove every input.
      if (tested.findings.some(({ severity }) => severity === 'error')) continue;
      const proved = await proveLedger(tree, host, watch, file.ledger, locateIn(file));
      findings.push(...proved.findings);
      proofs.push(...proved.proofs);
    }
    const notes = proofs.map(
      ({ id, rows }) =>
        `${id} is tested: without it ${count(rows.length, 'row fails', 'rows fail')} (${listed(
          rows.map(({ name }) => name),
          4,
        )}).`,
    );
    return { report: reportOf(findings, { proofs, notes }), edits: [] };
  });
}

export async function proveLedger(
  tree: Tree,
  host: Host,
  watch: Watch,
  ledger: Ledger,
  locate: Locate,
): Promise<{ findings: Finding[]; proofs: Proof[] }> {
  const inputs = inputsToProve(ledger, locate);
  const untested = { code: 'untested-input', severity: 'error', ledger: watch.name } as const;
  if (inputs.length === 0) {
    const message = `No symbol of ${watch.name} is marked read, so there is nothing to prove. Decide which ones the policy reads.`;
    return { findings: [{ ...untested, message, ...locate(['decisions']) }], proofs: [] };
  }

  const { policies, tests } = watch;
  const results = await blaming(watch.placeOf('tests'), () => proveInputs(tree, host, { policies, tests, inputs }));
  const findings: Finding[] = [];
  const proofs: Proof[] = [];
  for (const [index, { id, text, place }] of inputs.entries()) {
    const { result, failingRows = [], why = '' } = results[index] ?? {};
    if (result === 'proved') {
      const rows = failingRows.map(({ file, line, resource, policy }) => ({ file, line, name: resource ?? policy }));
      proofs.push({ ledger: watch.name, id, rows });
      continue;
    }
    const message =
      result === 'untested'
        ? `No test depends on ${id} (${quoted(text)}). ${why} Add a case whose result depends on it.`
        : `It could not be shown that ${id} is tested. ${why}`;
    findings.push({ ...untested, symbol: id, message, ...place });
  }
  return { findings, proofs };
}

/** One for each piece of evidence of each `read` symbol. */
function inputsToProve(ledger: Ledger, locate: Locate) {
  const inputs = readSymbols(ledger).flatMap((each) => {
    const { id, symbol } = each;
    const { policy, rule } = symbol;
    const place = locate(pathOfSymbol(each, 'status'));
    return evidenceOf(each).map((text) => ({
      id,
      kind: parseId(id).kind,
      text,
      policy,
      rule,
      values: allOf(symbol.values),
      place,
    }));
  });
  return uniqueBy(inputs, ({ id, text, policy, rule }) => JSON.stringify([id, text, policy, rule]));
}
