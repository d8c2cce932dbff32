/**
 * Reads field by field a struct that is loaded as one integer, to be passed or returned.
 *
 *   store i32 %a, %p;  store i32 %b, %p + 4;  load i64, %p   =>   zext (load i32, %p) | zext (load i32, %p + 4) << 32
 *
 * Each field then gets a register of its own. In a shared one, each would have to be frozen, to keep its poison to itself.
 */
import { alignmentAtOffset } from '../../analysis/dereferenceable';
import { Builder, type Folder } from '../../ir/builder';
import { Flag } from '../../ir/opcodes';
import { intType } from '../../ir/types';
import type { Access } from './accesses';

const MAX_ACCESSES = 64;

function isWideLoad({ instruction, kind, start, end }: Access): boolean {
  const size = end - start;
  // What is only stored again is a copy, whose bytes should stay independent.
  const isCopy = instruction.hasUser(({ opcode }) => opcode === 'store');
  return kind === 'load' && size <= 8 && instruction.type === intType(8 * size) && !isCopy;
}

/** Where the load would be cut, its ends included, if the stores there are of smaller fields. */
function cutsIn(load: Access, accesses: readonly Access[]): number[] | undefined {
  const fields = accesses.filter(({ kind, start, end }) => kind === 'store' && start < load.end && end > load.start);
  const cuts = [...new Set([load, ...fields].flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const isField = ({ start, end, instruction }: Access) =>
    /^(int|float)$/.test(instruction.operands[0].type.kind) && cuts[cuts.indexOf(start) + 1] === end;
  const isInside = cuts[0] === load.start && cuts.at(-1) === load.end;
  return cuts.length > 2 && isInside && fields.every(isField) ? cuts : undefined;
}

/** Gives whether there were any. */
export function splitWideLoads(accesses: readonly Access[], folder: Folder): boolean {
  let isChanged = false;
  for (const load of accesses.length <= MAX_ACCESSES ? accesses.filter(isWideLoad) : []) {
    const { instruction, start, end } = load;
    const cuts = cutsIn(load, accesses);
    if (!cuts) continue;
    const b = Builder.before(instruction).folding(folder);
    const fields = cuts.slice(1).map((to, index) => {
      const offset = cuts[index] - start;
      const address = b.offset(instruction.operands[0], offset, Flag.inbounds);
      const field = b.load(intType(8 * (to - cuts[index])), address, alignmentAtOffset(instruction.align, offset));
      return b.binary(
        'shl',
        b.cast('zext', field, instruction.type),
        8 * (b.fn.module.layout.bigEndian ? end - to : offset),
      );
    });
    instruction.replaceWith(fields.reduce((whole, field) => b.or(whole, field)));
    isChanged = true;
  }
  return isChanged;
}
