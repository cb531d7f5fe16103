import type { Place } from '../../../core/finding.js';
import { Scalar, type Data } from '../../data/data.js';
import { hasUnknown } from '../../data/unknown.js';
import { remoteChart, type Release } from '../../release.js';

const CHART_ARGUMENT = /^(?:helm_)?chart(?:_name)?$/;

/** Whether a file may give a chart's name to a module. */
export function namesChart(text: string): boolean {
  return /\b(?:helm_)?chart(?:_name)?"?\s*[=:]/.test(text);
}

/** A module from elsewhere cannot be evaluated. Where it is given a chart's name, that is a pin which cannot be read. */
export function remoteModuleReleases(inputs: Data, label: string, place: Place): Release[] {
  return chartsIn(inputs).map((name) => ({
    format: 'terraform',
    label,
    place: name.place ?? place,
    chart: remoteChart(undefined, name.text, undefined),
    problem: 'it is installed by a module that is not in the repository',
    gather: () => undefined,
  }));
}

function chartsIn(data: Data, key = ''): Scalar[] {
  if (data instanceof Scalar)
    return CHART_ARGUMENT.test(key) && data.text !== '' && !hasUnknown(data.text) ? [data] : [];
  return [...data.entries()].flatMap(([name, value]) => chartsIn(value, String(name)));
}
