/**
 * Instruction selection. Nodes are visited after all their users, and one without effects is selected only if an
 * instruction reads its register. So whatever a rule folded away is never emitted.
 */
import { Flag } from '../../ir/opcodes';
import { functionOrigin, mergeOrigins, type Origin } from '../../ir/origin';
import type { GenericFunction } from '../generic/function';
import type { Node } from '../generic/node';
import { type MachineFunction, type MachineInstruction, type MachinePhi, machinePhi } from '../machine';
import { isVirtual, NO_REG, type Reg } from '../registers';
import type { Target } from '../target';
import { RuleSelector } from './selector';

export function select(generic: GenericFunction, target: Target): MachineFunction {
  return new Selection(generic, target).run();
}

const isAccess = ({ op }: Node): boolean => op.includes('load') || op.includes('store');

class Selection {
  /** The lines of the loads and stores. */
  private accessLines: ReadonlySet<number> | undefined = undefined;
  private readonly m: RuleSelector;
  private readonly isNeeded: number[];
  /** By node id, the register that it turned out to be in. */
  private readonly aliases: Reg[];

  constructor(
    private readonly generic: GenericFunction,
    private readonly target: Target,
  ) {
    this.m = new RuleSelector(generic.machine, target, generic.nodeLimit);
    this.isNeeded = new Array<number>(generic.nodeLimit).fill(0);
    this.aliases = new Array<number>(generic.nodeLimit).fill(NO_REG);
  }

  run(): MachineFunction {
    const { machine, nodes } = this.generic;
    const variadicSaves = this.saveVariadicRegisters();
    for (const block of machine.blocks) {
      for (const node of nodes[block.id]) {
        if (node.op !== 'phi') break;
        block.phis.push(this.selectPhi(node));
      }
    }
    const backwards: MachineInstruction[] = [];
    const { emitted } = this.m;
    for (const block of machine.blocks.toReversed()) {
      const list = nodes[block.id];
      for (let index = list.length - 1; index >= 0; index--) {
        const node = list[index];
        if (node.op === 'phi' || !(node.hasEffect || this.isNeeded[node.id])) continue;
        this.selectNode(node);
        for (let last = emitted.pop(); last; last = emitted.pop()) backwards.push(last);
      }
      block.instructions = backwards.toReversed();
      backwards.length = 0;
    }
    if (variadicSaves.length > 0) machine.entry.instructions = variadicSaves.concat(machine.entry.instructions);
    this.resolveAliases();
    return machine;
  }

  private selectPhi(node: Node): MachinePhi {
    const def = this.m.reg(node);
    for (const input of node.inputs) this.isNeeded[input.id] = 1;
    return machinePhi(
      def,
      node.inputs.map((input) => this.m.reg(input)),
      node.origin,
    );
  }

  private saveVariadicRegisters(): MachineInstruction[] {
    const { m, generic } = this;
    const named = generic.variadic;
    if (!named) return [];
    m.variadic = { named, saveArea: this.target.abi.saveVariadicRegisters(m, named) };
    const { liveIn } = generic.machine;
    for (const instruction of m.emitted) {
      instruction.forEachUse((reg) => {
        if (!isVirtual(reg) && !liveIn.includes(reg) && reg !== this.target.abi.stackPointer) liveIn.push(reg);
      });
    }
    return m.emitted.splice(0);
  }

  /** Leaves its instructions in `m.emitted`. */
  private selectNode(node: Node): void {
    const { m } = this;
    m.node = node;

    let result = node.call ? this.selectTransfer(node) : (m.selectShared(node) ?? m.applyRules(node));

    if (this.isNeeded[node.id]) {
      if (result === NO_REG) throw new Error(`The rule for ${node.op} on ${node.keyType} gave no register`);
      if (!isVirtual(result)) result = m.copy(m.newRegister(node.type), result);
      this.aliases[node.id] = result;
    }
    this.need(result);
    for (const instruction of m.emitted)
      for (const read of instruction.row.reads) this.need(instruction.registerAt(read));
    if (node.flags & Flag.volatile || node.ordering) for (const instruction of m.emitted) instruction.isOrdered = true;
    const origin = this.foldedOrigin(node, node.origin, 0);
    if (origin !== node.origin) for (const instruction of m.emitted) instruction.origin = origin;
  }

  private need(reg: Reg): void {
    const owner = this.m.ownerOf(reg);
    if (owner >= 0) this.isNeeded[owner] = 1;
  }

  /** An instruction also comes from the lines of what was folded into it. */
  private foldedOrigin(node: Node, start: Origin, depth: number, isAddress = false): Origin {
    let origin = start;
    for (const input of node.inputs) {
      if (depth > 2 || this.isNeeded[input.id] || input.inputs.length === 0 || input.op === 'phi') continue;
      const isInAddress = isAddress || (isAccess(node) && !(node.op.includes('store') && input === node.inputs[0]));
      origin = mergeOrigins(origin, isInAddress ? this.withoutAccesses(input.origin) : input.origin);
      origin = this.foldedOrigin(input, origin, depth + 1, isInAddress);
    }
    return origin;
  }

  /** Accesses share the parts of their addresses, and one does not come from another on that account. */
  private withoutAccesses(origin: Origin): Origin {
    this.accessLines ??= new Set(
      this.generic.nodes
        .flat()
        .filter(isAccess)
        .flatMap((access) => access.origin.lines),
    );
    const lines = origin.lines.filter((line) => !this.accessLines?.has(line));
    return lines.length === 0 ? functionOrigin : { ...origin, lines };
  }

  private selectTransfer(node: Node): Reg {
    const { m } = this;
    const { arguments: registers = [], results = [] } = node.call ?? {};
    m.passed = [];
    // A constant is made again right here, so that it goes straight into its register.
    const values = registers.map((_, index) => {
      const input = node.inputs[index];
      return input.op === 'constant' ? m.constant(input.type, input.bits) : m.reg(input);
    });
    registers.forEach((reg, index) => {
      m.pass(reg, values[index]);
    });
    m.applyRules(node);
    const transfer = m.emitted.findLast(({ row }) => row.control !== undefined);
    if (!transfer) throw new Error(`The rule for ${node.op} emitted no transfer of control`);
    transfer.implicitUses = transfer.implicitUses.concat(m.passed);
    transfer.callAttributes = node.call?.attributes;
    transfer.handler = node.call?.handler;
    transfer.implicitDefs = results.map((result) => result.reg);
    return NO_REG;
  }

  private resolveAliases(): void {
    for (const { instructions, phis } of this.generic.machine.blocks) {
      for (const instruction of instructions) {
        for (const read of instruction.row.reads)
          instruction.setRegisterAt(read, this.resolve(instruction.registerAt(read)));
      }
      for (const { sources } of phis) {
        for (let index = 0; index < sources.length; index++) sources[index] = this.resolve(sources[index]);
      }
    }
  }

  private resolve(reg: Reg): Reg {
    const { m, aliases } = this;
    const first = m.ownerOf(reg);
    let last = reg;
    for (let owner = first; owner >= 0 && aliases[owner] !== NO_REG; owner = m.ownerOf(last)) last = aliases[owner];
    if (last !== reg) aliases[first] = last;
    return last;
  }
}
