/** An empty `asm` becomes plain IR around barriers, which are empty `asm`s of at most one value each. */
import type { Builder } from '../../ir/builder';
import { isConstant } from '../../ir/constants';
import { asEmptyAssembly, buildEmptyAssembly } from '../../ir/empty-assembly';
import { functionType, ptr, voidType } from '../../ir/types';
import { asOpcode, Instruction, type Value } from '../../ir/values';
import type { Expansion } from './expansion';

/** With a value, it gives the same back, and no later stage may assume so. Without one, it orders memory. */
export function barrier(b: Builder, value?: Value): Value {
  const type = value ? functionType(value.type, [value.type]) : functionType(voidType, []);
  const callee: Value = { kind: 'asm', type: ptr, text: `asm sideeffect "", "${value ? '=r,0' : '~{memory}'}"` };
  const call = new Instruction('call', type.result, value ? [value, callee] : [callee]);
  call.call = { type };
  return b.insert(call);
}

export function barrierExpansion(call: Instruction): Expansion | undefined {
  const statement = asEmptyAssembly(call);
  const { args, type } = call;
  if (!statement || args.length + statement.outputs.length === 0) return undefined;
  if (args.length === 1 && type === args[0].type && statement.outputs[0].source === 0) return undefined;
  return (b) => {
    // A constant or a slot of the frame is there without being computed.
    const isComputed = (value: Value) => !isConstant(value) && !asOpcode(value, 'alloca');
    const kept = statement.kept.map((index) => args[index]).filter(isComputed);
    for (const value of kept) barrier(b, value);
    if (kept.length + statement.outputs.length === 0) barrier(b);
    return buildEmptyAssembly(b, call, statement, (value) => barrier(b, value));
  };
}
