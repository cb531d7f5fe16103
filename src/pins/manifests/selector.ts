import { itemsAt, mappingAt, textAt, textsAt, type Data } from '../data/data.js';
import { hasUnknown } from '../data/unknown.js';

/** Whether labels may satisfy a Kubernetes label selector. An unknown label may be anything. */
export function maySelect(selector: Data | undefined, labelOf: (key: string) => string | undefined): boolean {
  const requirements = [
    ...Array.from(mappingAt(selector, 'matchLabels'), ([key, value]) => ({
      key,
      operator: 'In',
      values: [textAt(value) ?? ''],
    })),
    ...itemsAt(selector, 'matchExpressions').map((expression) => ({
      key: textAt(expression, 'key') ?? '',
      operator: textAt(expression, 'operator'),
      values: textsAt(expression, 'values'),
    })),
  ];
  return requirements.every(({ key, operator, values }) => {
    const label = labelOf(key);
    if ([label ?? '', ...values].some(hasUnknown)) return true;
    if (operator === 'Exists' || operator === 'DoesNotExist') return (label !== undefined) === (operator === 'Exists');
    return (label !== undefined && values.includes(label)) === (operator === 'In');
  });
}
