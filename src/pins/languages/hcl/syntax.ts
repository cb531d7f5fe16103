import type { Place } from '../../../core/finding.js';
import type { Scalar } from '../../data/data.js';

export type Expression =
  | { kind: 'literal'; value: Scalar }
  | { kind: 'template'; parts: Expression[]; start: Scalar }
  | { kind: 'tuple'; items: Expression[] }
  | { kind: 'object'; entries: [key: Expression, value: Expression][] }
  | { kind: 'variable'; name: string }
  | { kind: 'access'; target: Expression; key: Expression }
  /** Operators are functions too, named by their sign. */
  | { kind: 'call'; name: string; args: Expression[]; spread?: boolean }
  | { kind: 'conditional'; test: Expression; yes: Expression; no: Expression }
  | For;

export interface For {
  kind: 'for';
  /** The value's name, after the key's if there is one. */
  names: string[];
  collection: Expression;
  /** Present where it makes an object. */
  key?: Expression;
  value: Expression;
  filter?: Expression;
}

export interface Body {
  attributes: Map<string, Expression>;
  blocks: Block[];
}

export interface Block extends Body {
  type: string;
  labels: string[];
  place: Place;
}

export interface HclParser {
  parseFile(text: string, file: string): Body;
  /** The text of a `templatefile`, or a string in Terraform's JSON syntax. */
  parseTemplate(holder: Scalar): Expression;
}
