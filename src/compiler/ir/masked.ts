/** The calls that take a mask, in LLVM's, x86's and ispc's spellings. A lane is on if its top bit is set. */
import { zero } from './constants';
import { intrinsicName } from './intrinsics';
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
  const [a, b, c] = call.operands;
  const name = intrinsicName(call) ?? '';
  const arity = call.operands.length - 1;
  if (call.callee.name === MOVMSK_NAME || /^x86\.(sse2?|avx2?)\.p?movmsk/.test(name)) {
    return arity === 1 && a.type.kind === 'vector' && call.type.kind === 'int' ? { kind: 'query', mask: a } : undefined;
  }
  if (arity === 2 && /^x86\.avx2?\.maskload\./.test(name)) {
    return { kind: 'load', mask: b, address: 0, ifOff: zero(call.type) };
  }
  if (arity !== 3) return undefined;
  if (/^x86\.(sse41|avx2?)\.p?blendv/.test(name)) return { kind: 'blend', mask: c, ifOn: b, ifOff: a };
  if (/^x86\.avx2?\.maskstore\./.test(name)) return { kind: 'store', mask: b, address: 0, value: c };
  if (name === 'masked.load') return { kind: 'load', mask: b, address: 0, ifOff: c };
  if (name === 'masked.gather') return { kind: 'gather', mask: b, address: 0, ifOff: c };
  if (name === 'masked.store') return { kind: 'store', mask: c, address: 1, value: a };
  return name === 'masked.scatter' ? { kind: 'scatter', mask: c, address: 1, value: a } : undefined;
}
