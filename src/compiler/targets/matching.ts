/** Questions about nodes that the rules of every target ask. */

import type { Node } from '../codegen/generic/node';
import type { GlobalSymbol, MachineSymbol, ThreadModel } from '../codegen/machine';
import type { TypeName } from '../codegen/machine-types';
import type { Reg } from '../codegen/registers';
import type { Row } from '../codegen/row';
import { type Rule, rule, type Selector } from '../codegen/rules';

/** Whether a `widen` doubles the lanes of exactly one half of its input. */
export const startsAtHalf = ({ immediate, type, inputs }: Node): boolean =>
  inputs[0].type === type.viewedAs(type.laneBits / 2) && immediate % type.lanes === 0;

/** `x`, if `node` is `~x`. */
export function inverted(node: Node): Node | undefined {
  return node.op === 'xor' && node.inputs[1].constant === -1n ? node.inputs[0] : undefined;
}

/** What a load or store moves. */
export const accessBytes = (access: Node): number => access.bytes || access.keyType.bits / 8;

export const laneBitsOf = ({ type }: Node): number => type.laneBits;

/** The size of a dynamic alloca, rounded up so that the stack stays aligned for every call. */
export function stackGrowth(m: Selector, bytes: Node): Reg {
  const align = BigInt(m.fn.outgoingAlign);
  if (align === 16n) return m.reg(bytes);
  return m.lower('and', bytes.type, [
    m.lower('add', bytes.type, [bytes, m.constant(bytes.type, align - 1n)]),
    m.constant(bytes.type, -align),
  ]);
}

/** Whether it may be in another library. */
export const isFar = (symbol: MachineSymbol): boolean => symbol.kind === 'global' && !symbol.isNear;

/** The rule for `symbol.thread`, from a row for each model. Each takes the symbol, and gives the address. */
export function threadAddressRule(rowFor: (model: ThreadModel) => Row, type: TypeName = 'i64'): Rule[] {
  return rule('symbol.thread', type, (m) => {
    const symbol = m.node.symbol as GlobalSymbol;
    return m.emit(rowFor(symbol.threadModel as ThreadModel), symbol);
  });
}

/** `locality` runs from 0, for data that is used once, to 3, for data to keep in the nearest cache. */
export function prefetchRule(emit: (m: Selector, pointer: Node, isWrite: boolean, locality: number) => Reg): Rule[] {
  return rule('intrinsic.prefetch', 'void', (m, pointer, access, locality) =>
    emit(m, pointer, access.constant !== 0n, Number(locality.constant) & 3),
  );
}
