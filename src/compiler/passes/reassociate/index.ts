/**
 * Regroups a chain of one associative operation, where that lets terms cancel, constants fold, or invariants leave a loop.
 *
 *   (a + 1) + (b - a) + 2   =>   b + 3
 *   (x[i] + j) + k          =>   x[i] + (j + k)
 *
 * The new chain may overflow where the old did not, so it has no wrap flags. Floats need `reassoc` and `nsz`.
 * After LLVM's Reassociate.
 */
import { dominatorsOf } from '../../analysis/dominators';
import { Evolution } from '../../analysis/induction';
import { type Loop, loopsOf } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { isConstant, zero } from '../../ir/constants';
import { eraseDeadTree } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { type BinaryOpcode, Flag } from '../../ir/opcodes';
import { mergeOrigins } from '../../ir/origin';
import { mention } from '../../ir/printer';
import type { Instruction, Value } from '../../ir/values';
import type { FunctionPass } from '../pass';
import { foldInstruction } from '../simplify';

const MAX_LINKS = 32;

interface Term {
  readonly value: Value;
  readonly isNegated: boolean;
}

interface Chain {
  readonly root: Instruction;
  readonly opcode: BinaryOpcode;
  readonly links: readonly Instruction[];
  readonly terms: readonly Term[];
}

/** The operation of the chains that the instruction can be in. */
function familyOf(instruction: Instruction): BinaryOpcode | undefined {
  const { opcode } = instruction;
  if (opcode === 'sub') return 'add';
  if (opcode === 'add' || opcode === 'mul' || opcode === 'and' || opcode === 'or' || opcode === 'xor') return opcode;
  const isFree = (opcode === 'fadd' || opcode === 'fmul') && instruction.has(Flag.reassoc) && instruction.has(Flag.nsz);
  return isFree ? opcode : undefined;
}

function isInnerLink(link: Instruction): boolean {
  const user = link.hasOneUse ? link.firstUse?.user : undefined;
  return (
    user !== undefined &&
    user.parent === link.parent &&
    familyOf(user) !== undefined &&
    familyOf(user) === familyOf(link)
  );
}

function chainFrom(root: Instruction, opcode: BinaryOpcode): Chain {
  const links: Instruction[] = [];
  const terms: Term[] = [];
  const gather = (value: Value, isNegated: boolean) => {
    if (value.kind !== 'instruction' || links.length === MAX_LINKS || (value !== root && !isInnerLink(value))) {
      terms.push({ value, isNegated });
      return;
    }
    links.push(value);
    gather(value.operands[0], isNegated);
    gather(value.operands[1], isNegated !== (value.opcode === 'sub'));
  };
  gather(root, false);
  return { root, opcode, links, terms };
}

/** Without `x - x` and `x ^ x`, and with one of `x & x` and `x | x`. */
function uncancelled({ opcode, terms }: Chain): Term[] {
  const kept: Term[] = [];
  for (const term of terms) {
    const meets = ({ value, isNegated }: Term) =>
      value === term.value && (opcode !== 'add' || isNegated !== term.isNegated);
    const twin = opcode === 'mul' || opcode[0] === 'f' ? -1 : kept.findIndex(meets);
    if (twin < 0) kept.push(term);
    else if (opcode === 'add' || opcode === 'xor') kept.splice(twin, 1);
  }
  return kept;
}

const isOutside = (value: Value, loop: Loop) => value.kind !== 'instruction' || !loop.contains(value.block);

/** Whether the chain does work in each iteration that gathering its invariant terms would save. */
function spreadsInvariants({ links, terms }: Chain, loop: Loop): boolean {
  const isInvariant = (value: Value): boolean =>
    links.includes(value as Instruction) ? (value as Instruction).operands.every(isInvariant) : isOutside(value, loop);
  const invariants = terms.filter(({ value }) => isOutside(value, loop)).length;
  return invariants - 1 > links.filter(isInvariant).length;
}

function rebuild({ root, opcode, links }: Chain, groups: readonly (readonly Term[])[]): Value {
  const builder = Builder.before(root, links.map(({ origin }) => origin).reduce(mergeOrigins)).folding(foldInstruction);
  const flags = opcode[0] === 'f' ? links.reduce((common, link) => common & link.flags, root.flags) : 0;
  const combine = (a: Term, b: Term): Term => {
    if (a.isNegated === b.isNegated) return { ...a, value: builder.binary(opcode, a.value, b.value, flags) };
    return { value: a.isNegated ? builder.sub(b.value, a.value) : builder.sub(a.value, b.value), isNegated: false };
  };
  const parts = groups.filter((group) => group.length > 0).map((group) => group.reduce(combine));
  if (parts.length === 0) return zero(root.type);
  const { value, isNegated } = parts.reduce(combine);
  return isNegated ? builder.sub(zero(root.type), value) : value;
}

export const reassociate: FunctionPass = {
  name: 'reassociate',
  description: 'Regroups sums, products and logic so that terms cancel, constants fold and invariants can be hoisted.',
  after: 'LLVM',
  counters: { chainsRegrouped: 'Chains of one operation that were put in another order.' },
  remarkCodes: {
    shortened: 'Terms cancel, or constants fold, once they are side by side.',
    'invariants-grouped': 'The terms that a loop does not change are combined first, for `licm` to hoist.',
  },
  run(fn, { count, remarks }) {
    const loops = loopsOf(fn);
    let evolution: Evolution | undefined;
    const chosen: Instruction[] = [];
    for (const root of instructionsIn(dominatorsOf(fn).order)) {
      const opcode = familyOf(root);
      if (
        !opcode ||
        isInnerLink(root) ||
        !root.operands.some((each) => each.kind === 'instruction' && isInnerLink(each))
      )
        continue;
      const chain = chainFrom(root, opcode);
      const terms = uncancelled(chain);
      const constants = terms.filter(({ value }) => isConstant(value)).length;
      const negations = chain.links.filter(
        (link) => link.opcode === 'sub' && link.operands[0] === zero(root.type),
      ).length;
      const isShorter = terms.length < chain.terms.length || constants - negations > 1;
      const loop = loops.loopOf(root.block);
      if (!isShorter && !(loop && spreadsInvariants(chain, loop))) continue;
      // An induction needs its flags, to become a pointer that steps.
      evolution ??= new Evolution(fn);
      if (loop && evolution.recurrenceOf(root, loop)?.step.equals(0n) === false) continue;
      if (isShorter) remarks.applied(root, 'shortened', `${mention(root)} takes fewer operations in another order.`);
      else
        remarks.applied(root, 'invariants-grouped', `The invariant terms of ${mention(root)} are now combined first.`);
      chosen.push(root);
    }
    count('chainsRegrouped', chosen.length);
    for (const root of chosen) {
      if (!root.parent) continue;
      const chain = chainFrom(root, familyOf(root) as BinaryOpcode);
      const terms = uncancelled(chain);
      const loop = loops.loopOf(root.block);
      const constants = terms.filter(({ value }) => isConstant(value));
      const invariants = terms.filter(({ value }) => !isConstant(value) && loop && isOutside(value, loop));
      const rest = terms.filter((term) => !constants.includes(term) && !invariants.includes(term));
      // What the loop carries comes last, so that the next iteration waits for only one operation.
      const carried = rest.filter(
        ({ value }) => value.kind === 'instruction' && value.opcode === 'phi' && value.block === loop?.header,
      );
      const others = rest.filter((term) => !carried.includes(term));
      const operands = root.operands;
      root.replaceWith(rebuild(chain, [others, [...constants, ...invariants], carried]));
      for (const operand of operands) eraseDeadTree(operand);
    }
  },
};
