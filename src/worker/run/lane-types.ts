/**
 * Works out the lanes that a machine instruction means its registers to have. One that only moves lanes keeps the
 * type of its source. One that computes has a lane width of its own, and the IR that it came from tells a float from
 * an integer. A wrong guess shows the right bits in odd lanes.
 */

import { rowUseOf } from '../../compiler/codegen/emit/listing';
import { COPY, type MachineInstruction } from '../../compiler/codegen/machine';
import type { Reg, RegisterClass } from '../../compiler/codegen/registers';
import type { Row } from '../../compiler/codegen/row';
import type { Simulator } from '../../compiler/exec/machine/simulator';
import type { IrFunction } from '../../compiler/ir/function';
import type { Origin } from '../../compiler/ir/origin';
import { elementOf, i8, i32, i64, intType, isScalar, type ScalarType } from '../../compiler/ir/types';
import { machineLaneFlow } from '../machine-lanes';
import { examine, type Operand, type Typed } from './examine';
import { bitsOf, elementIn, isPredicate, isVector, type View, viewAs } from './register-views';
import { rehearse } from './rehearsal';

type TypeOf = (reg: Reg, registers: RegisterClass) => ScalarType;

interface Widths {
  readonly input: number;
  readonly output: number;
}

/** Finding a row's takes a thousand trial runs. */
const widthsOfRows = new WeakMap<Row, Widths | undefined>();

const isMachineLane = (type: ScalarType | undefined): type is ScalarType =>
  type !== undefined && [8, 16, 32, 64].includes(bitsOf(type));

const ofWidth = (bits: number, ...likely: (ScalarType | undefined)[]): ScalarType =>
  likely.find((type) => type && bitsOf(type) === bits) ?? intType(bits);

const irLineOf = ({ irLine, lines }: Origin): number => irLine ?? lines[0];

/** The type of lane that each line of the IR makes, stores or returns. */
function typesByLine(source: IrFunction): Map<number, ScalarType> {
  const types = new Map<number, ScalarType>();
  for (const { opcode, operands, type: result, origin } of source.instructions()) {
    const type = opcode === 'store' || opcode === 'ret' ? operands[0]?.type : result;
    const element = type && (type.kind === 'vector' || isScalar(type)) ? elementOf(type) : undefined;
    if (isMachineLane(element)) types.set(irLineOf(origin), element.kind === 'pointer' ? i64 : element);
  }
  return types;
}

function usualType(source: IrFunction): ScalarType {
  const values = [...source.args, ...source.instructions()];
  const vectors = values.flatMap(({ type }) => (type.kind === 'vector' ? [type.element] : []));
  const loaded = source
    .instructions()
    .flatMap(({ opcode, type }) => (opcode === 'load' && isScalar(type) ? [type] : []));
  return vectors.concat(loaded).find((type) => isMachineLane(type) && type.kind !== 'pointer') ?? i32;
}

export class LaneTypes {
  private readonly typed = new Map<MachineInstruction, Typed>();
  private readonly hints: Map<number, ScalarType>;
  /** For a register of which nothing is known. */
  private readonly usual: ScalarType;

  /** `views` says how each register was last written. With `element`, every vector has lanes of that type. */
  constructor(
    private readonly simulator: Simulator,
    private readonly views: ReadonlyMap<Reg, View>,
    private readonly element: ScalarType | undefined,
  ) {
    this.hints = typesByLine(simulator.frame.routine.source);
    this.usual = usualType(simulator.frame.routine.source);
  }

  /** Of the instruction that runs next. It is decided the first time. */
  of(instruction: MachineInstruction): Typed {
    const typed = this.typed.get(instruction) ?? this.infer(instruction);
    this.typed.set(instruction, typed);
    return typed;
  }

  private infer(instruction: MachineInstruction): Typed {
    const { simulator, element, usual } = this;
    const { row, origin } = instruction;
    const hint = this.hints.get(irLineOf(origin));
    const asWritten: TypeOf = (reg, registers) => {
      const view = this.views.get(reg);
      if (!view) return hint ?? usual;
      // A scalar float lies in a lane of the vector that shares its register.
      const isFloatLane = isVector(registers) && elementIn(view).kind === 'float';
      return isFloatLane || isVector(view.registers) === isVector(registers) ? elementIn(view) : (hint ?? usual);
    };
    const touched = rehearse(simulator, instruction, simulator.inputsOf(instruction))?.touched ?? [];
    const typedAs = (read: TypeOf, made: ScalarType, inMemory: ScalarType): Typed => ({
      uses: this.operandsOf(instruction, 'use', read),
      defs: this.operandsOf(instruction, 'def', () => made),
      inMemory:
        touched.length % (bitsOf(inMemory) / 8) === 0 ? inMemory : intType(8 * (touched.length & -touched.length)),
    });

    const { uses, defs } = typedAs(asWritten, i8, i8);
    const arrangement = row.arrangement?.(simulator.inputsOf(instruction), simulator.vscale);
    if (arrangement) {
      const likely = [
        element,
        hint,
        ...uses.map(({ view }) => (isVector(view.registers) ? view.type : undefined)),
        usual,
      ];
      const arrange = (operand: Operand): Operand => {
        const stride = arrangement.laneBits(operand.name);
        const view = { ...operand.view, type: ofWidth(stride, ...likely), stride, lanes: arrangement.lanes };
        return isVector(view.registers) ? { ...operand, view } : operand;
      };
      const data = uses.filter(({ name }) => name !== 'vl');
      return {
        uses: data.map(arrange),
        defs: defs.map(arrange),
        inMemory: ofWidth(arrangement.laneBits('a'), ...likely),
      };
    }
    const vector = uses.find(({ view }) => isVector(view.registers));
    const source = vector ?? uses.find(({ view }) => view.registers.file !== 'general');
    const declared = touched.length > 0 ? simulator.world.memory.regionBelow(touched[0])?.spec.laneType : undefined;
    const isLoad = touched.length > 0 && row.effect !== 'store';
    const moved = [isLoad ? declared : source && elementIn(source.view), hint].find(isMachineLane) ?? usual;
    if (!vector && !defs.some(({ view }) => isVector(view.registers))) {
      const made = defs.some(({ view }) => isPredicate(view.registers)) ? this.governedType(moved) : (hint ?? moved);
      return typedAs(asWritten, made, ofWidth(8 * Math.min(touched.length || 8, 8), declared));
    }
    if (element) return typedAs(() => element, element, element);

    const widths = row === COPY || row.effect === 'store' ? undefined : this.widthsOf(instruction);
    const own = widths && widths.output > 8 && !this.onlyMovesBytes(instruction) ? widths : undefined;
    const made = own ? ofWidth(own.output, hint, isLoad ? declared : undefined) : moved;
    const read: TypeOf = (reg, registers) => {
      if (isPredicate(registers)) return vector && !isLoad ? elementIn(vector.view) : made;
      const written = asWritten(reg, registers);
      return own && own.input === own.output && isVector(registers) ? ofWidth(own.input, written, made) : written;
    };
    return typedAs(read, made, isMachineLane(declared) ? declared : moved);
  }

  /** An instruction that makes a predicate from no vector names the lanes that it is for, as in `p0.s`. */
  private governedType(inherited: ScalarType): ScalarType {
    const letter = /\.([hsd])\b/.exec(this.simulator.place().text)?.[1];
    return this.element ?? (letter ? intType(16 << 'hsd'.indexOf(letter)) : inherited);
  }

  private operandsOf({ row, operands }: MachineInstruction, role: 'use' | 'def', typeOf: TypeOf): Operand[] {
    const widest = Math.max(
      ...row.specs.map((spec) => ('class' in spec && isVector(spec.class) ? 8 * spec.class.bytes : 0)),
    );
    return row.specs.flatMap((spec, index): Operand[] => {
      if (spec.role !== role || !('class' in spec)) return [];
      const reg = operands[index] as Reg;
      const registers = spec.class.file === 'any' ? this.simulator.classOf(operands.at(-1) as Reg) : spec.class;
      return [{ name: row.names[index], reg, view: viewAs(registers, typeOf(reg, registers), widest || undefined) }];
    });
  }

  private widthsOf(instruction: MachineInstruction): Widths | undefined {
    const { row } = instruction;
    if (!widthsOfRows.has(row)) {
      const { target } = this.simulator.program;
      const flow = machineLaneFlow(target, rowUseOf(instruction, target));
      const bytes = row.specs.flatMap((spec) => ('class' in spec ? [spec.class.bytes] : []));
      const [input, output] = [flow?.inputs.find(({ lanes }) => lanes > 1)?.lanes ?? 1, flow?.output.lanes ?? 1];
      const widths = { input: (8 * Math.max(...bytes)) / input, output: (8 * bytes[0]) / output };
      widthsOfRows.set(row, output > 1 ? widths : undefined);
    }
    return widthsOfRows.get(row);
  }

  private onlyMovesBytes(instruction: MachineInstruction): boolean {
    const [uses, defs] = (['use', 'def'] as const).map((role) => this.operandsOf(instruction, role, () => i8));
    const { wires } = examine(this.simulator, instruction, { uses, defs, inMemory: i8 });
    const copied = new Set(wires.filter(({ isCopy }) => isCopy).map(({ to }) => to));
    return wires.every(({ to }) => copied.has(to));
  }
}
