// The front of the Go analysis. Other folders import from here, and lint holds them to it.
export { TooLarge, tooLarge } from './budget.js';
export type { Call, Domain, Outcome, Write } from './eval/domain.js';
export { carrierOf, likesOf } from './eval/elements.js';
export { doesWork } from './eval/coarse.js';
export type { Engine } from './eval/engine.js';
export { less } from './eval/comparisons.js';
export { survey } from './eval/survey.js';
export {
  argsOf,
  Frame,
  isFlag,
  isOp,
  isOpaque,
  isUnknown,
  leavesOf,
  lineage,
  textOf,
  type Cell,
  type Item,
  type Position,
  type Repetition,
  type Shape,
  type Value,
  type ValueOf,
} from './eval/values.js';
export { Evaluator, type Coverage } from './evaluator.js';
export { GUESSES, looksLike, type GuessName } from './guesses.js';
export { Flows } from './ir/flows.js';
export {
  endOf,
  exprsIn,
  layersOf,
  nameOf,
  pathTo,
  type CallStep,
  type Expr,
  type ExprOf,
  type Literal,
  type Lowered,
  type Point,
  type Routine,
  type SetStep,
  type Variable,
} from './ir/ir.js';
export { Typing } from './ir/typing.js';
export { Usages } from './ir/usages.js';
export { digestOf } from './syntax/digest.js';
export { fullName, shortName, type Declaration, type GoFile, type Site } from './syntax/file.js';
export { ParseMemory, type PackedTrees } from './syntax/parse-memory.js';
export { isExported, Syntax } from './syntax/syntax.js';
export { fieldsOf, localType, receiverType, selectMember } from './types/members.js';
export { likelyName, ModuleNeeded, Program, type Member } from './types/program.js';
export {
  isAnonymous,
  isContext,
  isError,
  pointee,
  sameNamed,
  tagValue,
  Types,
  UNKNOWN,
  type Field,
  type NamedType,
  type Type,
} from './types/types.js';
export { CallChains, type CallChain } from './wiring/call-chains.js';
export { calleesOf, callsTo } from './wiring/callers.js';
export { whenReached } from './wiring/guards.js';
export { bindingKey, hasSettings, settingsIn } from './wiring/widening.js';
