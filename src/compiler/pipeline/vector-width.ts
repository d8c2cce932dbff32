import { MIN_VECTOR_BITS } from '../codegen/machine-types';
import { findAttribute } from '../ir/attributes';
import type { IrFunction } from '../ir/function';
import type { Capabilities } from '../passes/capabilities';
import { vectorize } from '../passes/vectorize';
import type { PipelinePlan } from './settings';
/** Keeps the passes to the narrower registers, if the option or clang's `-mprefer-vector-width` asks for that. */
export function withPreferredWidth(capabilities: Capabilities, fn: IrFunction, plan: PipelinePlan): Capabilities {
  const chosen = plan.isOn(vectorize) ? Number(plan.optionsOf(vectorize)['vector-bits']) : 0;
  const wanted = chosen || Number(findAttribute(fn.attributes, '"prefer-vector-width"')?.text.match(/\d+/));
  if (!wanted || wanted >= capabilities.vectorBits) return capabilities;
  return { ...capabilities, vectorBits: Math.max(MIN_VECTOR_BITS, 2 ** Math.floor(Math.log2(wanted))) };
}
