export { buildScop, type Detection, detectScops, isBlockOperation, type Rejection, type ScopOptions } from './detect';
export { domainOf } from './domain';
export { type Element, KnownContent, type Whereabouts } from './known-content';
export { bareName, elementName, formatDomain, formatIn, statementName } from './notation';
export { Region } from './region';
export { type OperandRef, Scop, type Statement, startOf, type UseKind } from './scop';
