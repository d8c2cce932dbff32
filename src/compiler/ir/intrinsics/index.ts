/** LLVM's intrinsics, one record each. Calls are always in LLVM 22's form; the reader upgrades older ones. */
export { declareFunction, declareIntrinsic, mangledIntrinsicName } from './declare';
export { intrinsicLaneFunction, overflowFunction, reductionFunction } from './evaluate';
export { intrinsicName } from './name';
export {
  type CallEffects,
  type Intrinsic,
  type MaskedAccessRoles,
  type NativeRow,
  type PortableForm,
  UnsupportedCall,
} from './record';
export { describeSignature, fitsSignature } from './signature';
export { allIntrinsics, hasScalarFlag, intrinsicNamed, intrinsicOf, machineOf } from './table';
