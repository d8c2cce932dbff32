/** Rules for a number that unions, or copies byte by byte, have left in a type that nothing computes with. */

import { isConstant, poison } from '../../ir/constants';
import { eraseDeadTree, isSimpleAccess } from '../../ir/effects';
import { isScalar } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { bitcastConstant } from './fold-constants';
import { castSource, type Rule } from './match';
import { isWholeBytes } from './memory';

const MAX_WEB = 16;

export const retypeLoad: Rule = ({ operands: [source], type }, b) => {
  const load = asOpcode(source, 'load');
  if (!load?.hasOneUse || !isSimpleAccess(load) || load.type.kind !== 'vector' || !isScalar(type)) return undefined;
  if (![type, load.type].every((each) => isWholeBytes(each, b.fn.module.layout))) return undefined;
  return b.moveBefore(load).load(type, load.operands[0], load.align);
};

const isChoice = (value: Value): value is Instruction =>
  value.kind === 'instruction' &&
  (value.opcode === 'phi' || (value.opcode === 'select' && value.operands[0].type.kind !== 'vector'));

const choicesOf = ({ opcode, operands }: Instruction): readonly Value[] =>
  opcode === 'phi' ? operands : operands.slice(1);

/** The phis and selects that hand `start`'s value about, if it only ever leaves them through a bitcast. */
function webOf(start: Instruction): Instruction[] | undefined {
  const web = new Set([start]);
  for (const member of web) {
    if (web.size > MAX_WEB || member.hasUser((user) => user.opcode !== 'bitcast' && !isChoice(user))) return undefined;
    for (const neighbour of [...choicesOf(member), ...member.users()]) if (isChoice(neighbour)) web.add(neighbour);
  }
  return [...web];
}

/** If all that enters such a web is cast from one scalar type, the web may as well have that type. */
export const retypeChoices: Rule = (cast, b) => {
  const [start] = cast.operands;
  const web = isChoice(start) && start.type.kind !== 'pointer' ? webOf(start) : undefined;
  const entering = web?.flatMap(choicesOf).filter((value) => !isChoice(value)) ?? [];
  const type = entering.map((value) => castSource(value, 'bitcast')).find((source) => source)?.type;
  if (!web || !type || !isScalar(type) || web.some((member) => member.type !== start.type)) return undefined;
  const twins = new Map<Value, Value | undefined>(
    entering.map((value) => [
      value,
      isConstant(value) ? bitcastConstant(value, type, b.fn.module.layout) : castSource(value, 'bitcast'),
    ]),
  );
  // One poison lane of a constant would spread over the whole scalar.
  if (
    [...twins].some(
      ([value, twin]) =>
        twin?.type !== type || (twin.kind === 'poison' && isConstant(value) && value.kind !== 'poison'),
    )
  )
    return undefined;

  for (const member of web) {
    const twin = member.copy(member.operands, type);
    twin.flags = 0;
    twins.set(member, member.block.insert(twin, member));
  }
  for (const member of web) {
    const twin = twins.get(member) as Instruction;
    for (const [index, operand] of member.operands.entries()) twin.setOperand(index, twins.get(operand) ?? operand);
  }
  const recast = (user: Instruction) =>
    b.moveBefore(user).cast('bitcast', twins.get(user.operands[0]) as Value, user.type);
  const result = recast(cast);
  for (const member of web) {
    for (const user of member.users()) if (user.opcode === 'bitcast' && user !== cast) user.replaceWith(recast(user));
  }
  for (const member of web) member.replaceWith(poison(member.type));
  for (const value of entering) eraseDeadTree(value);
  return result;
};
