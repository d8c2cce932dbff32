/** What it takes for a call to be a function's last act. */
import { attributeValue, hasAttribute } from '../../ir/attributes';
import type { Block, IrFunction } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { returnsTwice } from '../../ir/returns-twice';
import type { Instruction, Value } from '../../ir/values';
import { jumpTarget } from '../simplify-cfg/sweep';

/** The `ret` that comes next after the block, and what it then returns. */
export function returnAfter(block: Block): { value: Value | undefined } | undefined {
  const next = jumpTarget(block);
  const ret = next ? next.insertionPoint : block.terminator;
  if (ret?.opcode !== 'ret' || (next && ret.previous && ret.previous.opcode !== 'phi')) return undefined;
  const value = ret.operands.at(0);
  return { value: value?.kind === 'instruction' && value.parent === next ? value.incomingFrom(block) : value };
}

/** Why each call needs a frame of its own. */
export function frameObstacleIn(fn: IrFunction): string | undefined {
  if (attributeValue(fn.attributes, 'disable-tail-calls') === 'true') return 'tail calls are switched off';
  const isCopied = ['byval', 'inalloca', 'preallocated', 'swifterror'].some((name) =>
    fn.args.some(({ attributes }) => hasAttribute(attributes, name)),
  );
  if (isCopied || fn.signature.variadic) return 'its arguments are in memory';
  if (fn.findAll('alloca').length > 0) return 'it has variables in memory, which the next call may use';
  const seesFrame = (at: Instruction) => {
    const { needsOwnFrame = false, promise } = intrinsicOf(at) ?? {};
    return needsOwnFrame || promise === 'per-call' || returnsTwice(at) || at.call?.tail === 'musttail';
  };
  return fn.filter(seesFrame).length > 0 ? 'it depends on which call it is in' : undefined;
}
