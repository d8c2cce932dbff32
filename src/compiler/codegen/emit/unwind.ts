/** The `.cfi` directives of one function. See `finish/unwind.ts`. */
import type { ListingLine } from '../../ir/diagnostic';
import type { FrameAddress, SavedAt, UnwindNote } from '../finish/unwind';
import type { MachineBlock, MachineFunction, MachineInstruction } from '../machine';
import type { Target } from '../target';
import { directive } from './format';

interface Rules {
  readonly frame: FrameAddress;
  readonly saved: ReadonlyMap<string, SavedAt>;
  /** Whether the return address carries a signature. */
  readonly isSigned: boolean;
}

function apply(rules: Rules, note: UnwindNote): Rules {
  if (note.kind === 'frame') return { ...rules, frame: note.address };
  if (note.kind === 'signed') return { ...rules, isSigned: note.isSigned };
  const saved = new Map(rules.saved);
  if (note.kind === 'saved') saved.set(note.register, note.at);
  else saved.delete(note.register);
  return { ...rules, saved };
}

const after = (rules: Rules, { unwind }: MachineInstruction): Rules => unwind?.reduce(apply, rules) ?? rules;

/** Follows the text from top to bottom, as an unwinder reads the tables, and writes what differs at each step. */
export class UnwindWriter {
  private current: Rules;
  private readonly atStart: Map<MachineBlock, Rules>;

  constructor(
    fn: MachineFunction,
    private readonly target: Target,
    private readonly lines: ListingLine[],
  ) {
    const { stackPointer, returnAddressBytes } = target.abi;
    this.current = { frame: { reg: stackPointer, offset: returnAddressBytes }, saved: new Map(), isSigned: false };
    this.atStart = new Map([[fn.entry, this.current]]);
    for (const [block, rules] of this.atStart) {
      const atEnd = block.instructions.reduce(after, rules);
      for (const next of block.successors) if (!this.atStart.has(next)) this.atStart.set(next, atEnd);
    }
  }

  enter(block: MachineBlock): void {
    this.changeTo(this.atStart.get(block) ?? this.current);
  }

  pass(instruction: MachineInstruction): void {
    this.changeTo(after(this.current, instruction));
  }

  private changeTo(next: Rules): void {
    if (next === this.current) return;
    const { frame, saved, isSigned } = this.current;
    const write = (name: string, ...operands: (string | number)[]) =>
      this.lines.push(directive(`.cfi_${name}`, operands.join(', ')));
    const { reg, offset } = next.frame;
    if (reg !== frame.reg) write('def_cfa', this.target.classOfPhysical(reg).spell(reg), offset);
    else if (offset !== frame.offset) write('def_cfa_offset', offset);
    for (const [register, at] of next.saved) {
      if (saved.get(register) === at) continue;
      if (typeof at === 'number') write('offset', register, at);
      else write('escape', ...at.escape.map((byte) => `0x${byte.toString(16).padStart(2, '0')}`));
    }
    for (const register of saved.keys()) if (!next.saved.has(register)) write('restore', register);
    if (isSigned !== next.isSigned) write('negate_ra_state');
    this.current = next;
  }
}
