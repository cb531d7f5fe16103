import { concatenate, mapScalars, Scalar, type Data, type Mapping } from '../data/data.js';
import { unknownText } from '../data/unknown.js';
import { plainValue } from '../data/yaml.js';

/** Flux's post-build substitution. A variable without a value or a default is unknown. */
export function substitute(data: Data, variables: Mapping): Data {
  return mapScalars(data, (scalar) => {
    if (!scalar.text.includes('${')) return scalar;
    const result = concatenate(
      scalar.text
        .split(/(\$?\$\{[^{}]*\})/)
        .filter(Boolean)
        .map((piece) => expand(scalar.with(piece), variables)),
    );
    if (scalar.text.includes('\n')) return scalar.with(result.text);
    // Flux substitutes in YAML text from which kustomize has dropped the quotes, so the result is read afresh.
    const unquoted = /^(["'])(.*)\1$/.exec(result.text)?.[2];
    return unquoted === undefined ? result.with(plainValue(result.text), result.text) : result.with(unquoted);
  });
}

function expand(piece: Scalar, variables: Mapping): Scalar {
  if (piece.text.startsWith('$${')) return piece.with(piece.text.slice(1));
  const [, name, operation = ''] = /^\$\{([A-Za-z_]\w*)(.*)\}$/s.exec(piece.text) ?? [];
  if (name === undefined) return piece;
  const fallback = /^:?[-=](.*)$/s.exec(operation)?.[1];
  const value = operation === '' || fallback !== undefined ? variables.get(name) : undefined;
  if (value instanceof Scalar && (value.text !== '' || fallback === undefined)) return value;
  return piece.with(fallback ?? unknownText(`variable ${name}`));
}
