import { loadPresets } from '../../derive/presets.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

export default function presetsCommand(terminal: Terminal): Promise<ExitCode> {
  const presets = loadPresets();
  const blocks = presets.map(({ name, chart, source, decisions }) => {
    const watched = Object.entries(decisions).map(([decision, entry]) => `  ${decision}: ${entry}`);
    const heading = [name, chart !== undefined && chart !== name && `(chart ${chart})`, ` ${source}`]
      .filter(Boolean)
      .join(' ');
    return [heading, ...(watched.length > 0 ? watched : ['  the keys that your policies use'])].join('\n');
  });
  if (terminal.format === 'json') printJson(terminal, { presets });
  else terminal.print(blocks.join('\n'));
  return Promise.resolve(0);
}
