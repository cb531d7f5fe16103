/** A Boolean function, as a node of a reduced ordered binary decision diagram. Equal functions are equal numbers. */
export type Formula = number;

export const NEVER: Formula = 0;
export const ALWAYS: Formula = 1;

const MOST_OPERATIONS = 400_000;

export class TooComplex extends Error {}

export class Formulas {
  private readonly nodes: [variable: number, low: Formula, high: Formula][] = [
    [Infinity, NEVER, NEVER],
    [Infinity, ALWAYS, ALWAYS],
  ];
  private readonly shared = new Map<string, Formula>();
  private readonly computed = new Map<string, Formula>();
  private variables = 0;

  newVariable(): Formula {
    return this.node((this.variables += 1), NEVER, ALWAYS);
  }

  not(formula: Formula): Formula {
    return this.choose(formula, NEVER, ALWAYS);
  }

  and(left: Formula, right: Formula): Formula {
    return this.choose(left, right, NEVER);
  }

  or(left: Formula, right: Formula): Formula {
    return this.choose(left, ALWAYS, right);
  }

  choose(when: Formula, then: Formula, otherwise: Formula): Formula {
    if (when === ALWAYS || then === otherwise) return then;
    if (when === NEVER) return otherwise;
    if (then === ALWAYS && otherwise === NEVER) return when;
    const key = `${when} ${then} ${otherwise}`;
    let result = this.computed.get(key);
    if (result === undefined) {
      if (this.computed.size > MOST_OPERATIONS) throw new TooComplex();
      const top = Math.min(...[when, then, otherwise].map((each) => this.nodes[each]?.[0] ?? Infinity));
      const given = (side: 1 | 2): Formula => {
        const part = (each: Formula): Formula => (this.nodes[each]?.[0] === top ? this.nodes[each][side] : each);
        return this.choose(part(when), part(then), part(otherwise));
      };
      this.computed.set(key, (result = this.node(top, given(1), given(2))));
    }
    return result;
  }

  private node(variable: number, low: Formula, high: Formula): Formula {
    if (low === high) return low;
    const key = `${variable} ${low} ${high}`;
    let node = this.shared.get(key);
    if (node === undefined) this.shared.set(key, (node = this.nodes.push([variable, low, high]) - 1));
    return node;
  }
}
