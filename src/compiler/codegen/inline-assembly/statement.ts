/** Makes a row for one `asm` statement, so that later stages treat it as an instruction like any other. */

import type { InlineAssembly } from '../../ir/inline-assembly';
import { UnsupportedCall } from '../../ir/intrinsics';
import { CompileError } from '../compile-error';
import { type Names, virtualName } from '../emit/instructions';
import type { MachineBlock, MachineFunction, Operand } from '../machine';
import { mt } from '../machine-types';
import { isVirtual, type Reg, type RegisterClass, registerRange } from '../registers';
import { def, instruction, label, type OperandSpec, type Row, use } from '../row';
import type { Target } from '../target';
import type { AssemblyLanguage, PlacedOperand } from './language';
import type { AssemblyOperand, InRegister } from './places';
import { type Piece, readTemplate, sizeBound } from './template';

export const isOutput = ({ constraint, place }: AssemblyOperand): boolean =>
  constraint.role === 'output' && place.kind === 'register';
/** The address of a memory operand is an input, even if the operand is written. */
export const isInput = (operand: AssemblyOperand): boolean =>
  operand.place.kind === 'memory' || (operand.place.kind === 'register' && !isOutput(operand));

/** The row's operands are the outputs, the clobbered registers, the inputs and the labels, in that order. */
export function assemblyRow(
  statement: InlineAssembly,
  operands: readonly AssemblyOperand[],
  target: Target,
  unique: string,
  jumps: boolean,
): Row {
  const language = target.inlineAssembly as AssemblyLanguage;
  const specs: Record<string, OperandSpec> = {};
  const nameOf = (operand: AssemblyOperand) => `operand${operands.indexOf(operand)}`;
  const fixedOf = ({ place }: AssemblyOperand): Reg | undefined =>
    place.kind === 'register' && place.members.length === 1 && !language.scratch?.registers.includes(place.members[0])
      ? place.members[0]
      : undefined;
  const outputs = operands.filter(isOutput);
  const inputs = operands.filter(isInput);
  // Other compilers reach a variable without a register, so templates seldom mark the outputs that would spoil one.
  const hasMemory = inputs.some(({ place }) => place.kind === 'memory');
  const words = target.classOf(mt.i64);
  const bases = { ...words, members: words.members.filter((reg) => !outputs.some((each) => fixedOf(each) === reg)) };
  const classOf = ({ place }: AssemblyOperand): RegisterClass => {
    if (place.kind !== 'register') return bases;
    const registers = target.classOf(place.held);
    const { members } = place;
    return members.length === 1 || members === registers.members ? registers : { ...registers, members };
  };

  for (const group of [outputs, inputs]) {
    const named = group.flatMap(({ place }) =>
      place.kind === 'register' && place.members.length === 1 ? place.members : [],
    );
    if (new Set(named).size < named.length)
      throw new UnsupportedCall('Two operands of this inline assembly need one register.');
  }
  for (const output of outputs) {
    const fixed = fixedOf(output);
    const number = operands.indexOf(output);
    const twin =
      fixed === undefined
        ? inputs.find(({ place }) => place.kind === 'register' && place.tiedTo === number)
        : undefined;
    // Being early keeps a tied output from sharing its register with another input of the same value.
    const early = output.constraint.isEarly || twin !== undefined || (hasMemory && fixed === undefined);
    specs[nameOf(output)] = def(classOf(output), { fixed, tiedTo: twin && nameOf(twin), early });
  }
  for (const reg of clobberedRegisters(statement, target)) {
    if (!outputs.some((output) => fixedOf(output) === reg))
      specs[`clobber${reg}`] = def(target.classOfPhysical(reg), { fixed: reg, early: true });
  }
  for (const input of inputs) specs[nameOf(input)] = use(classOf(input), { fixed: fixedOf(input) });
  for (const operand of operands) if (operand.place.kind === 'label') specs[nameOf(operand)] = label;

  const names = Object.keys(specs);
  const positions = operands.map((operand) => names.indexOf(nameOf(operand)));
  const text = new StatementText(statement, operands, positions, target, unique);
  const touchesVector = operands.some(({ place }) => place.kind === 'register' && place.held.isVector);
  return instruction({
    asm: 'asm',
    operands: specs,
    doc: 'Inline assembly. The compiler knows only its operands and what it overwrites.',
    lanes: touchesVector ? 'sensitive' : 'scalar',
    effect: 'other',
    flags: 'writes',
    control: jumps ? 'branch' : undefined,
    inline: {
      bytes: sizeBound(statement.template) + 4 * operands.length,
      lines: (given, spelling) => text.lines(given, spelling),
    },
    run() {
      throw new Error('Inline assembly has no semantics');
    },
  });
}

function clobberedRegisters({ clobbers }: InlineAssembly, { inlineAssembly, title }: Target): Reg[] {
  const { untracked, calling, registerNamed } = inlineAssembly as AssemblyLanguage;
  return clobbers.flatMap((name) => {
    if (calling.test(name)) return [];
    const reg = registerNamed(name);
    if (reg !== undefined) return registerRange(reg, inlineAssembly?.unitsNamed?.(name) ?? 1);
    if (name === 'memory' || name === 'cc' || untracked.test(name)) return [];
    throw new UnsupportedCall(`Inline assembly that overwrites '${name}' is not supported on ${title}.`);
  });
}

class StatementText {
  private readonly language: AssemblyLanguage;
  private readonly isIntel: boolean;
  private readonly pieces: readonly Piece[];

  /** `positions` has each operand's index in the row. Throws unless every register that it may get can be spelled. */
  constructor(
    { template, keywords }: InlineAssembly,
    private readonly operands: readonly AssemblyOperand[],
    private readonly positions: readonly number[],
    target: Target,
    unique: string,
  ) {
    this.language = target.inlineAssembly as AssemblyLanguage;
    this.isIntel = keywords.includes('inteldialect');
    if (this.isIntel && !this.language.intel)
      throw new UnsupportedCall(`${target.title} has no Intel dialect of assembly.`);
    const specials = new Map(Object.entries({ uid: unique, comment: target.syntax.comment, private: '.L' }));
    this.pieces = readTemplate(template, this.isIntel ? 1 : this.language.variant, specials);

    const anyName: Names = { label: () => '', symbol: () => '', slot: () => '' };
    for (const piece of this.pieces) {
      if (typeof piece === 'string') continue;
      const place = operands.at(piece.operand)?.place;
      if (!place) throw new UnsupportedCall(`This inline assembly has no operand ${piece.operand}.`);
      const choices = place.kind === 'register' ? place.members : this.language.registers.r;
      if (choices.some((reg) => this.spell(piece.operand, piece.modifier, reg, anyName) === undefined)) {
        throw new UnsupportedCall(
          `The inline assembly modifier '${piece.modifier}' is not supported for operand ${piece.operand} on ${target.title}.`,
        );
      }
    }
  }

  lines(given: readonly Operand[], names: Names): string[] {
    const { scratch, readFlag, intel } = this.language;
    const before: string[] = [];
    const after: string[] = [];
    const actual = this.operands.map((operand, number) => {
      const held = given[this.positions[number]];
      const { members, condition } = operand.place as Partial<InRegister>;
      if (!members || isVirtual(held as Reg)) return held;
      if (condition) after.push(readFlag?.(condition, held as Reg) as string);
      const [named] = members;
      if (!scratch?.registers.includes(named)) return held;
      if (isOutput(operand)) after.push(scratch.move(held as Reg, named));
      else before.push(scratch.move(named, held as Reg));
      return named;
    });
    const fill = (piece: Piece) =>
      typeof piece === 'string' ? piece : this.spell(piece.operand, piece.modifier, actual[piece.operand], names);
    const body = this.pieces.map(fill).join('').split(/\r?\n/);
    const switched = this.isIntel && intel ? [intel[0], ...body, intel[1]] : body;
    return [...before, ...switched, ...after].map((line) => line.trim()).filter(Boolean);
  }

  private spell(number: number, modifier: string, held: Operand, names: Names): string | undefined {
    const { place, type } = this.operands[number];
    if (place.kind === 'stack')
      return modifier ? undefined : this.language.stack?.[place.depth].text.replace('%', this.isIntel ? '' : '%');
    const reg = held as Reg;
    if (typeof held === 'number' && isVirtual(reg))
      return place.kind === 'memory' ? `[${virtualName(reg)}]` : virtualName(reg);
    let placed: PlacedOperand;
    if (place.kind === 'register') placed = { kind: 'register', reg, type, code: place.code };
    else if (place.kind === 'memory') placed = { kind: 'memory', base: reg };
    else if (place.kind === 'label') placed = { kind: 'label', text: names.label(held as MachineBlock) };
    else if (place.kind === 'immediate') placed = place;
    else
      placed = {
        kind: 'symbol',
        text: `${names.symbol(place.symbol)}${place.offset > 0n ? '+' : ''}${place.offset || ''}`,
      };
    return this.language.spell(placed, modifier, this.isIntel);
  }
}

/** A statement may not name a register that this function's frame depends on. */
export function refuseReservedOperands(fn: MachineFunction, reserved: readonly Reg[], target: Target): void {
  for (const { instructions } of reserved.length > 0 ? fn.blocks : []) {
    for (const { row, origin } of instructions) {
      const reg =
        row.inline && reserved.find((each) => row.specs.some((spec) => 'fixed' in spec && spec.fixed === each));
      if (reg === undefined) continue;
      const name = target.classOfPhysical(reg).spell(reg);
      throw new CompileError(origin, `This inline assembly uses ${name}, which the function reserves for its frame.`);
    }
  }
}
