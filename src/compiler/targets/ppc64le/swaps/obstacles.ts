/** Why an instruction holds its web to true lane order, in words. */
import { COPY, type MachineFunction } from '../../../codegen/machine';
import { isVirtual, type Reg } from '../../../codegen/registers';
import { VR } from '../registers';
import type { obstacleCodes } from './info';
import type { Member } from './web';

export interface Obstacle {
  readonly member: Member;
  readonly code: keyof typeof obstacleCodes;
  /** A clause, to follow "because". */
  readonly clause: string;
}

/** What a copy to or from one of the ABI's registers is for. */
export function boundaryKind({
  operands,
  block,
  index: own,
}: Member): 'argument' | 'call result' | 'call operand' | 'result' {
  const { instructions } = block;
  const isIncoming = isVirtual(operands[0] as Reg);
  let index = own;
  while (instructions[index] && !instructions[index].row.control) index += isIncoming ? -1 : 1;
  const control = instructions[index]?.row.control;
  if (isIncoming) return control || block.predecessors.length > 0 ? 'call result' : 'argument';
  return control === 'return' ? 'result' : 'call operand';
}

function boundaryClause(member: Member, fn: MachineFunction): string {
  const reg = (member.operands as Reg[]).find((operand) => !isVirtual(operand)) as Reg;
  const place = `${VR.spell(reg).slice(1)} in true lane order`;
  const name = fn.argumentNames.get(reg);
  return {
    argument: `${name ? `the argument ${name}` : 'an argument'} arrives in ${place}`,
    'call result': `a call gives its result in ${place}`,
    'call operand': `a call takes its argument in ${place}`,
    result: `the function returns its result in ${place}`,
  }[boundaryKind(member)];
}

/** For a member that cannot work on swapped values as it is. */
export function obstacleOf(member: Member, fn: MachineFunction): Obstacle {
  const { role, row, mnemonic, inputs } = member;
  if (role === 'boundary') return { member, code: 'physical-register', clause: boundaryClause(member, fn) };
  if (role === 'scalar') {
    const clause =
      inputs.length === 0
        ? `${mnemonic} writes only the upper half of its register`
        : row === COPY || !row
          ? 'a scalar is taken from the upper half of a vector'
          : `${mnemonic} reads only the upper half of a vector`;
    return { member, code: 'partial-register', clause };
  }
  if (row?.effect) return { member, code: 'non-swapping-access', clause: `${mnemonic} does not exchange the halves` };
  return { member, code: 'lane-sensitive', clause: `${mnemonic} depends on which half each lane is in` };
}

/** For a swap that no load or store asked for. */
export function programSwap(member: Member): Obstacle {
  const [{ source: original }] = member.inputs;
  const combiner = member.readers.find(({ reader }) => reader.inputs.some(({ source }) => source === original))?.reader;
  const clause = combiner
    ? `${combiner.mnemonic} combines the two halves of one vector`
    : 'the program itself exchanges the halves';
  return { member, code: 'program-swap', clause };
}
