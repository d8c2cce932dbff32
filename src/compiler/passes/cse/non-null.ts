import { Builder } from '../../ir/builder';
import { zero } from '../../ir/constants';
import { attach, attachment } from '../../ir/metadata/node';
import { voidType } from '../../ir/types';
import type { Instruction } from '../../ir/values';

/**
 * For a load that is about to be replaced: says its `!nonnull` in an assumption, if the pointer may become an iterator's.
 * Those of Rust give a pointer or null, so the test for their end folds only if the pointer is known not to be null.
 */
export function keepNonNull(load: Instruction): void {
  if (!attachment(load, 'nonnull') || !attachment(load, 'noundef')) return;
  if (!load.hasUser(({ opcode }) => opcode === 'select' || opcode === 'phi')) return;
  attach(load, 'nonnull', undefined);
  const b = Builder.after(load);
  b.intrinsic('assume', voidType, [b.icmp('ne', load, zero(load.type))]);
}
