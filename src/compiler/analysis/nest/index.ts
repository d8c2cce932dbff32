export type { Span } from './constraints';
export { type Condition, dependencesBetween, isZero, type NestDependence, separationOf } from './dependences';
export { type Assumed, Nest, type NestAccess } from './nest';
