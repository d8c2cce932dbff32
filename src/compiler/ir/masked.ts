/** The calls that take a mask, in LLVM's, x86's and ispc's spellings. A lane is on if its top bit is set. */
import { zero } from './constants';
import { intrinsicOf } from './intrinsics';
import type { Instruction, Value } from './values';

export type MaskedCall =
  | { readonly kind: 'query'; readonly mask: Value }
  | { readonly kind: 'blend'; readonly mask: Value; readonly ifOn: Value; readonly ifOff: Value }
  /** `address` is the argument's index. A gather's or scatter's is a vector of pointers. */
  | { readonly kind: 'load' | 'gather'; readonly mask: Value; readonly address: number; readonly ifOff: Value }
  | { readonly kind: 'store' | 'scatter'; readonly mask: Value; readonly address: number; readonly value: Value };

/** ispc's own function that gathers the top bits of a mask's lanes, lane 0 lowest. */
export const MOVMSK_NAME = '__movmsk';

export function asMaskedCall(call: Instruction): MaskedCall | undefined {
  if (call.opcode !== 'call' || call.callee.kind !== 'function') return undefined;
  const { operands, type } = call;
  if (call.callee.name === MOVMSK_NAME) {
    const isQuery = operands.length === 2 && operands[0].type.kind === 'vector' && type.kind === 'int';
    return isQuery ? { kind: 'query', mask: operands[0] } : undefined;
  }
  const roles = intrinsicOf(call)?.mask;
  if (!roles) return undefined;
  const mask = operands[roles.mask];
  if (roles.kind === 'query') return { kind: 'query', mask };
  if (roles.kind === 'blend') return { kind: 'blend', mask, ifOn: operands[roles.ifOn], ifOff: operands[roles.ifOff] };
  const { kind, address, isPacked } = roles;
  if (isPacked) return undefined;
  const data = roles.data === undefined ? zero(type) : operands[roles.data];
  return kind === 'load' || kind === 'gather'
    ? { kind, mask, address, ifOff: data }
    : { kind, mask, address, value: data };
}
