export { type ClosedForm, type InductionKind, lastValueOf } from './closed-form';
export { Evolution, evolutionOf } from './evolution';
export { Expander } from './expander';
export { type Atom, Expr, type IntFormat } from './expression';
export { type Counter, formatExpr, iterationNumber } from './format';
export type { Recurrence } from './queries';
export type { TripCount } from './trip-count';
