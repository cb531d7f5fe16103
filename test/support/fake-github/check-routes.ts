import { found, Violation } from './refusal.js';

/** Limits that GitHub enforces in bytes, or that its description gives only in prose. */
function enforceLimits({ summary = '', text = '', annotations = [] } = {}) {
  if ([summary, text].some((part) => Buffer.byteLength(part) > 65_535)) throw new Violation('output is too long');
  for (const { title = '', message, start_line } of annotations) {
    if (title.length > 255 || Buffer.byteLength(message) > 65_536) throw new Violation('annotation is too long');
    if (start_line < 1) throw new Violation('annotation has no line');
  }
}

function update(run, { output, ...fields }) {
  enforceLimits(output);
  const { annotations = [], ...words } = output ?? {};
  // Annotations pile up: nothing removes one.
  run.annotations.push(...annotations);
  return Object.assign(run, fields, output && { output: words }, fields.conclusion && { status: 'completed' });
}

export const checkRoutes = {
  'POST /repos/{owner}/{repo}/check-runs': ({ github, repository, body }) => {
    const blank = { status: 'queued', conclusion: null, external_id: '', annotations: [], actions: [] };
    const id = github.nextId();
    const run = update({ ...blank, id, html_url: `${github.url}/runs/${id}`, app: { id: github.appId } }, body);
    repository.checkRuns.push(run);
    return run;
  },
  'PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}': ({ repository, params, body }) =>
    update(found(repository.checkRuns.find(({ id }) => id === +params.check_run_id)), body),
  'GET /repos/{owner}/{repo}/commits/{ref}/check-runs': ({ repository, params, query, page }) => {
    const all = repository
      .runsOn(params.ref)
      .filter(({ name, app }) => name === (query.check_name ?? name) && app.id === +(query.app_id ?? app.id))
      .reverse();
    const runs = all.filter((run) => query.filter === 'all' || run === all.find(({ name }) => name === run.name));
    return { total_count: runs.length, check_runs: page(runs) };
  },
};
