/**
 * Chooses the neighbouring registers of an instruction that names a list, which the allocator knows nothing of.
 *
 * A list stays where arguments arrive or results leave, and else takes the run of upper registers that has been idle
 * longest. A value that is used again, or that a loop does not change, is confined to its register throughout, so that
 * it is copied there only once.
 */
import { loopsOf } from '../../../analysis/loops';
import type { Node } from '../../../codegen/generic/node';
import { COPY, machine } from '../../../codegen/machine';
import { NO_REG, type Reg, type RegisterClass } from '../../../codegen/registers';
import { def, instruction, type OperandSpec, type Row, use } from '../../../codegen/row';
import type { Input, RuleBody, Selector } from '../../../codegen/rules';
import { range } from '../../../ir/lists';
import { classOf, v } from '../registers';
import { withoutBitcast } from './neon-operands';

/** The allocator hands these out late, and the last of them are free in every calling convention. */
const [LOWEST, END] = [v(16), v(32)];

/** Users are selected first. By the load of a list, where one of them wants it. */
const wishes = new WeakMap<Node, Reg>();

/** What the lists of one loop, or of a block outside all loops, have done with each register. */
class Claims {
  private readonly lastUses = new Map<Reg, number>();
  private readonly residents = new Map<Reg, Node>();
  private lists = 0;

  /** `confined` has the values that would stay in their registers. */
  take(count: number, confined: readonly (Node | undefined)[], wish: Reg | undefined): Reg {
    const costOf = (first: Reg): number =>
      range(count).reduce(
        (sum, member) => sum + this.costOf(first + member, confined[member]),
        first === wish ? -count : 0,
      );
    const starts = [
      ...(wish === undefined ? [] : [wish]),
      ...range(END - LOWEST - count + 1).map((step) => END - count - step),
    ];
    const first = starts.reduce((best, start) => (costOf(start) < costOf(best) ? start : best));
    this.lists++;
    for (const member of range(count)) {
      const resident = confined[member];
      this.lastUses.set(first + member, this.lists);
      if (resident) this.residents.set(first + member, resident);
    }
    return first;
  }

  /** A recent use may cost a move, and counts as less than 1. A clash with a resident costs a reload in each trip. */
  private costOf(reg: Reg, newcomer: Node | undefined): number {
    const [resident, lastUse] = [this.residents.get(reg), this.lastUses.get(reg)];
    if (resident) return resident === newcomer ? -CLASH : CLASH;
    if (lastUse === undefined) return 0;
    return newcomer ? CLASH : 1 / (2 + this.lists - lastUse);
  }
}

const CLASH = 8;
const claims = new WeakMap<object, Claims>();

/** Asks that the load of which `value` is a member leaves that in `reg`. */
function wishFor(value: Node, reg: Reg): void {
  const { op, inputs, immediate } = withoutBitcast(value);
  const first = reg - immediate;
  if (op === 'member' && first >= v(0) && first + inputs[0].immediate <= END) wishes.set(inputs[0], first);
}

/** A pattern for a call or a return that selects nothing. */
export const wishForPassedMembers: RuleBody = ({ node }) => {
  node.call?.arguments.forEach((reg, index) => {
    wishFor(node.inputs[index], reg);
  });
  return undefined;
};

function arrivalOf(list: readonly Node[]): Reg | undefined {
  const first = list.length > 0 ? withoutBitcast(list[0]).reg : NO_REG;
  return first !== NO_REG && list.every((node, member) => withoutBitcast(node).reg === first + member)
    ? first
    : undefined;
}

const confinedClasses = new Map<string, RegisterClass>();

function confined(registers: RegisterClass, reg: Reg): RegisterClass {
  const key = `${registers.name}${reg}`;
  const known = confinedClasses.get(key) ?? { ...registers, members: [reg] };
  confinedClasses.set(key, known);
  return known;
}

const isListed = (spec: OperandSpec): spec is OperandSpec & { class: RegisterClass; fixed: Reg } =>
  'class' in spec && spec.fixed !== undefined;

const movedRows = new WeakMap<Row, Map<string, Row>>();
const originals = new WeakMap<Row, Row>();

/** The row of the catalogue that `row` is, or was moved from. */
export const unmovedRow = (row: Row): Row => originals.get(row) ?? row;

/** `row` with its list starting at `first`. The uses for which `isConfined` holds take a class of one register. */
function moved(row: Row, first: Reg, isConfined: readonly boolean[]): Row {
  const known = movedRows.get(row) ?? new Map<string, Row>();
  const key = `${first} ${isConfined}`;
  if (!known.has(key)) {
    const move = (spec: OperandSpec): OperandSpec => {
      if (!isListed(spec)) return spec;
      const member = spec.fixed - v(0);
      if (spec.role === 'use' && isConfined[member]) return use(confined(spec.class, first + member));
      return (spec.role === 'def' ? def : use)(spec.class, { fixed: first + member });
    };
    const operands = Object.fromEntries(row.names.map((name, index) => [name, move(row.specs[index])]));
    const { asm, doc, lanes, run, effect } = row;
    const copy = instruction({ asm, operands, doc, lanes, run, effect, timedAs: row });
    originals.set(copy, row);
    movedRows.set(row, known.set(key, copy));
  }
  return known.get(key) as Row;
}

/** Emits a row whose list starts at v0, somewhere better. Gives its results. */
export function emitWithList(m: Selector, row: Row, ...inputs: Input[]): Reg[] {
  if (!row.hasFixedOperand) return m.emitAll(row, ...inputs);
  const places = inputs.flatMap((_, index) => (isListed(row.specs[row.defCount + index]) ? index : []));
  const list = places.map((place) => inputs[place] as Node);
  const home = m.node.block ?? m.fn.entry;
  const loop = loopsOf(m.fn).loopOf(home);
  const isInvariant = ({ op, block }: Node): boolean =>
    !!loop && (op === 'constant' || !block || !loop.contains(block));
  const isConfined = list.map((node) => !row.defs.some(isListed) && (node.useCount > 1 || isInvariant(node)));
  const known = claims.get(loop ?? home) ?? new Claims();
  claims.set(loop ?? home, known);
  const first = known.take(
    list.length || row.defCount,
    list.map((node, member) => (isConfined[member] ? node : undefined)),
    (loop ? undefined : arrivalOf(list)) ?? wishes.get(m.node),
  );

  const placed = moved(row, first, isConfined);
  const operands = [...inputs];
  list.forEach((node, member) => {
    wishFor(node, first + member);
    if (!isConfined[member]) return;
    const copy = m.fn.newRegister(confined(classOf(node.type), first + member));
    m.append(machine(COPY, copy, m.reg(node)));
    operands[places[member]] = copy;
  });
  return m.emitAll(placed, ...operands);
}

/** A node has one value, so the members of a load are named first, and the load then fills them. */
const memberRegisters = new WeakMap<Node, Reg[]>();

export const nameMember: RuleBody = (m, load) => {
  const registers = memberRegisters.get(load) ?? [];
  memberRegisters.set(load, registers);
  registers[m.node.immediate] = m.fn.newRegister(classOf(m.node.type));
  return registers[m.node.immediate];
};

/** Selects a load or store of a list. */
export function emitStructure(m: Selector, row: Row, ...inputs: Input[]): Reg {
  const loaded = emitWithList(m, row, ...inputs);
  memberRegisters.get(m.node)?.forEach((reg, member) => {
    m.append(machine(COPY, reg, loaded[member]));
  });
  return NO_REG;
}
