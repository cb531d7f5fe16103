import { isRepeated, settingOf, type Setting } from '../../chart/settings.js';
import type { Watch } from '../../config/load.js';
import { CannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import type { Settings } from '../../decision/inputs.js';
import type { InputSymbol } from '../../derive/types.js';
import { isSetting, type SettingKind } from '../../ledger/symbols.js';
import type { Installation } from './installations.js';

/** The value of each deciding flag, gate and variable in one installation: as rendered, else its default. */
export function effectiveSettings(
  watch: Watch,
  installation: Installation,
  symbols: readonly InputSymbol[],
): { settings: Map<string, string>; findings: Finding[] } {
  const { pin } = installation;
  const settings = new Map<string, string>();
  const findings: Finding[] = [];
  for (const { id, kind, name, default: fallback = '' } of symbols) {
    if (!isSetting(kind) || settings.has(id)) continue;
    const rendered = settingIn(watch, installation, id, kind, name) ?? { value: fallback };
    if ('value' in rendered) {
      settings.set(id, rendered.value);
      continue;
    }
    settings.set(id, `(${rendered.unknown})`);
    const message = rendered.variable
      ? `In ${pin.environment}, the variable ${rendered.variable.name} may set ${id}, so its value is not known. Pass the flag instead.`
      : `In ${pin.environment}, only the cluster knows ${id} (${rendered.unknown}), so a change to it would go unseen. ` +
        'Set it in the values if you can.';
    findings.push({ code: 'cluster-value', severity: 'warning', symbol: id, message, file: pin.file, line: pin.line });
  }
  return { settings, findings };
}

/** What one installation tells the controller. A setting that it leaves alone keeps the default of the source. */
export function renderedSettings(watch: Watch, installation: Installation, symbols: readonly InputSymbol[]): Settings {
  const given: Record<string, string> = {};
  const open: string[] = [];
  for (const { id, kind, name } of symbols) {
    const rendered = isSetting(kind) ? settingIn(watch, installation, id, kind, name) : undefined;
    if (rendered && 'value' in rendered && !isRepeated(rendered.value)) given[id] = rendered.value;
    else if (rendered) open.push(id);
  }
  return { given, open };
}

function settingIn(
  watch: Watch,
  { pin, controller }: Installation,
  id: string,
  kind: SettingKind,
  name: string,
): Setting | undefined {
  if (!controller && pin.repository !== '') {
    const message =
      `${id} takes part in a decision, but the controller's container is not in the render of ${pin.environment}. ` +
      'Name it with `container`, or supply the `values` that turn it on.';
    throw new CannotRun('render-failed', message, watch.placeOf('container'));
  }
  return controller && settingOf(controller, kind, name);
}
