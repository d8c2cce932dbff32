/**
 * Instruction selection. Nodes are visited after all their users, and one without effects is selected only if an
 * instruction reads its register. So whatever a rule folded away is never emitted.
 */
import { mergeOrigins, type Origin } from '../../ir/origin';
import type { GenericFunction } from '../generic/function';
import type { Node } from '../generic/node';
import { type MachineFunction, type MachineInstruction, machinePhi } from '../machine';
import { FIRST_VIRTUAL, isVirtual, NO_REG, type Reg } from '../registers';
import type { Target } from '../target';
import { RuleSelector } from './selector';

export function select(generic: GenericFunction, target: Target): MachineFunction {
  return new Selection(generic, target).run();
}

class Selection {
  private readonly m: RuleSelector;
  private readonly isNeeded: Uint8Array;
  /** From each placeholder, counted from `FIRST_VIRTUAL`, to the register that its node turned out to be in. */
  private readonly aliases: (Reg | undefined)[] = [];

  constructor(
    private readonly generic: GenericFunction,
    private readonly target: Target,
  ) {
    this.m = new RuleSelector(generic.machine, target, generic.nodeLimit);
    this.isNeeded = new Uint8Array(generic.nodeLimit);
  }

  run(): MachineFunction {
    const { machine, nodes } = this.generic;
    const variadicSaves = this.saveVariadicRegisters();
    for (const block of machine.blocks) {
      for (const node of nodes[block.id]) {
        if (node.op !== 'phi') break;
        block.phis.push(
          machinePhi(
            this.m.reg(node),
            node.inputs.map((input) => this.m.reg(input)),
            node.origin,
          ),
        );
        for (const input of node.inputs) this.isNeeded[input.id] = 1;
      }
    }
    for (const block of machine.blocks.toReversed()) {
      const backwards: MachineInstruction[] = [];
      const list = nodes[block.id];
      for (let index = list.length - 1; index >= 0; index--) {
        const node = list[index];
        if (node.op === 'phi' || !(node.hasEffect || this.isNeeded[node.id])) continue;
        const emitted = this.selectNode(node);
        for (let last = emitted.length - 1; last >= 0; last--) backwards.push(emitted[last]);
      }
      block.instructions = backwards.reverse();
    }
    machine.entry.instructions = variadicSaves.concat(machine.entry.instructions);
    this.resolveAliases();
    return machine;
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
    return m.emitted;
  }

  private selectNode(node: Node): MachineInstruction[] {
    const { m } = this;
    m.node = node;
    m.emitted = [];
    let result = node.call ? this.selectTransfer(node) : (m.selectShared(node) ?? m.applyRules(node));

    if (this.isNeeded[node.id]) {
      if (result === NO_REG) throw new Error(`The rule for ${node.op} on ${node.keyType} gave no register`);
      if (!isVirtual(result)) result = m.copy(m.newRegister(node.type), result);
      this.aliases[m.reg(node) - FIRST_VIRTUAL] = result;
    }
    this.need(result);
    for (const instruction of m.emitted) instruction.forEachUse(this.need);
    const origin = this.foldedOrigin(node, node.origin, 0);
    if (origin !== node.origin) for (const instruction of m.emitted) instruction.origin = origin;
    return m.emitted;
  }

  private readonly need = (reg: Reg): void => {
    const owner = this.m.owners.get(reg);
    if (owner) this.isNeeded[owner.id] = 1;
  };

  /** An instruction also comes from the lines of what was folded into it. */
  private foldedOrigin(node: Node, start: Origin, depth: number): Origin {
    let origin = start;
    for (const input of node.inputs) {
      if (depth > 2 || this.isNeeded[input.id] || input.inputs.length === 0 || input.op === 'phi') continue;
      origin = this.foldedOrigin(input, mergeOrigins(origin, input.origin), depth + 1);
    }
    return origin;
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
    transfer.implicitDefs = results.map((result) => result.reg);
    return NO_REG;
  }

  private resolveAliases(): void {
    const { aliases } = this;
    const resolve = (reg: Reg): Reg => {
      let last = reg;
      for (let next = aliases[last - FIRST_VIRTUAL]; next !== undefined; next = aliases[last - FIRST_VIRTUAL])
        last = next;
      if (last !== reg) aliases[reg - FIRST_VIRTUAL] = last;
      return last;
    };
    const rename = (reg: Reg): Reg => (isVirtual(reg) ? resolve(reg) : reg);
    for (const block of this.generic.machine.blocks) {
      for (const instruction of block.instructions) instruction.mapUses(rename);
      for (const phi of block.phis) phi.sources = phi.sources.map(rename);
    }
  }
}
