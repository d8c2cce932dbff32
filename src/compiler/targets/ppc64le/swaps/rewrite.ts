/** Turns a plan into an edit: places its swaps, and rewrites the instructions that absorb an exchange. */

import {
  type Address,
  address,
  type ConstantSymbol,
  type MachineBlock,
  MachineInstruction,
  type Operand,
} from '../../../codegen/machine';
import { NO_REG, type Reg, type RegisterClass } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import type { Mask } from '../../../codegen/select/shuffle-masks';
import { GPR, VSX } from '../registers';
import type { PowerRow } from '../rows/define';
import { addressOf, lxvd2x, tocHigh } from '../rows/memory';
import { controlOfMask, swapHalves, vperm, xxswapd } from '../rows/permute';
import { isMemorySwap } from './classic';
import { Edit, type Replacement } from './edit';
import type { Model, PlacedSwap, SwapPlan } from './model';
import { FIRST, freedomOf, movementOf, RESULT, sourcesOf, swappedMask } from './permutes';
import { CONTROL_POSITION, type Member, type Role, type Use, type Web } from './web';

export type NewRegister = (registers: RegisterClass) => Reg;

/** Those that can compute on swapped values. */
const computingRoles: readonly Role[] = ['independent', 'permute', 'half', 'pack', 'lookup'];

const loadsSwapped = ({ role }: Member): boolean => role === 'load' || role === 'constant';

const make = (near: Member, row: Row, ...operands: Operand[]) => new MachineInstruction(row, operands, near.origin);

/** For a splat, or a rotation that brings one word to where a scalar instruction reads it: where that lane ends up. */
function chosenByte({ mnemonic, readers }: Member): number | undefined {
  if (mnemonic.includes('splt')) return 0;
  if (mnemonic !== 'xxsldwi' || !readers.every(({ reader }) => reader.role === 'scalar')) return undefined;
  return readers[0]?.reader.mnemonic === 'xscvspdpn' ? 12 : 8;
}

function describePermute(permute: Member, row: PowerRow, mask: Mask, swapped: number): string {
  const old = movementOf(permute).mask;
  const laneBytes = (permute.row?.laneBits ?? 8) / 8;
  const chosen = chosenByte(permute);
  if (chosen !== undefined) return `Lane ${old[chosen] / laneBytes} becomes lane ${mask[chosen] / laneBytes}.`;
  const purpose = [swapped & ~RESULT && 'reads swapped input', swapped & RESULT && 'gives a swapped result']
    .filter(Boolean)
    .join(' and ');
  if (row === vperm) return `${permute.row === vperm ? 'With a new control vector' : 'As a vperm'}, it ${purpose}.`;
  return `${row === permute.row ? 'With other operands' : `As ${row.mnemonic}`}, it ${purpose}.`;
}

class Rewriter {
  readonly edit = new Edit();
  /** The register that a use reads, where that is a swap's. */
  private readonly swappedReads = new Map<Use, Reg>();
  private readonly controls = new Map<string, Reg>();
  /** Pool constants that were only ever the control of a `vperm`, and may become another. */
  private readonly spareControls = new Set<Member>();

  constructor(
    private readonly model: Model,
    private readonly plan: SwapPlan,
    private readonly newRegister: NewRegister,
  ) {}

  run(): Edit {
    const { edit, model, plan } = this;
    const { members, swaps } = model.web;
    this.findSpareControls();
    const spares = new Set(this.spareControls);
    for (const member of members) {
      if (member.reg !== NO_REG && member.role !== 'swap' && this.isResultSwapped(member) !== loadsSwapped(member)) {
        edit.swappedRegisters.add(member.reg);
      }
    }

    const reusable = new Map(
      plan.swaps.length > 0 ? swaps.map((swap) => [`${swap.root.reg} ${swap.block.id}`, swap]) : undefined,
    );
    for (const swap of swaps) edit.removed.add(swap);
    for (const placed of plan.swaps) this.placeSwap(placed, reusable);
    for (const member of members) {
      if (member.role !== 'swap' && !spares.has(member)) edit.replacements.set(member, this.rewrite(member));
    }
    for (const spare of this.spareControls) edit.removed.add(spare);
    return edit;
  }

  private findSpareControls(): void {
    const { members } = this.model.web;
    if (!members.some(({ row }) => row === vperm)) return;
    const isControl = ({ reader, position }: Use): boolean =>
      reader.role === 'permute' && reader.row === vperm && position === CONTROL_POSITION;
    const uses = members.flatMap(({ role, inputs }) => (role === 'swap' ? [] : inputs));
    for (const use of uses) if (isControl(use)) this.spareControls.add(use.source.root);
    for (const use of uses) if (!isControl(use)) this.spareControls.delete(use.source.root);
  }

  private isResultSwapped(member: Member): boolean {
    return !member.isSymmetric && this.plan.setting[member.switch] === 1;
  }

  /** Whether the use gets its value with the halves exchanged. */
  private isReadSwapped(use: Use): boolean {
    return (this.model.arrivingOrder(use, this.plan.setting) === 1) !== this.swappedReads.has(use);
  }

  private registerFor(use: Use): Reg {
    return this.swappedReads.get(use) ?? use.source.root.reg;
  }

  private placeSwap({ root, site: { block }, uses }: PlacedSwap, reusable: Map<string, Member>): void {
    const { edit } = this;
    const key = `${root.reg} ${block.id}`;
    const kept = reusable.get(key);
    reusable.delete(key);
    const reg = kept?.reg ?? this.newRegister(VSX);
    const swap = make(kept ?? root, xxswapd, reg, root.reg);
    if (kept) {
      swap.id = kept.code.id;
      edit.removed.delete(kept);
    }
    const wasSwapped = edit.swappedRegisters.has(root.reg);
    if (!wasSwapped) edit.swappedRegisters.add(reg);
    const why = `The value is made in ${wasSwapped ? 'swapped' : 'true'} order, and ${uses[0].reader.mnemonic} needs the other.`;
    edit.insertions.push({ block, code: [swap], why, kept });
    for (const use of uses) this.swappedReads.set(use, reg);
  }

  private rewrite(member: Member): Replacement {
    const { row, role, inputs } = member;
    const operands = member.operands.slice();
    // A permute that reads one value twice has one order for both.
    const sources = role === 'permute' ? sourcesOf(member) : inputs;
    for (const use of inputs)
      operands[use.position] = this.registerFor(role === 'permute' && sources.length === 1 ? sources[0] : use);
    const readsSwapped = sources.some((use) => this.isReadSwapped(use));
    const isChanged = readsSwapped || (member.reg !== NO_REG && this.isResultSwapped(member));
    if (isChanged && computingRoles.includes(role)) this.edit.swappedMembers.push(member);

    if (role === 'permute' && (isChanged || row === vperm)) return this.rewritePermute(member);
    if (!isChanged || role === 'independent' || role === 'lookup') return { row, operands };
    if (role === 'pack') {
      const [result, high, low] = operands;
      return { row, operands: [result, low, high], why: 'With its inputs exchanged, it gives a swapped result.' };
    }
    if (role === 'half')
      return { row: row?.otherHalf?.(), operands, why: 'Its input is swapped, so it reads the other half.' };
    if (role === 'constant') {
      const { constant } = member as { constant: ConstantSymbol };
      const place = this.poolAddress(member, member.block, { ...constant, bits: swapHalves(constant.bits) });
      return {
        row,
        operands: [member.reg, place],
        why: 'The pool holds its halves exchanged, so it arrives in true order.',
      };
    }
    return {
      row: row?.unswapped,
      operands,
      why: `The address is aligned, so ${row?.unswapped?.mnemonic} can keep true order.`,
    };
  }

  private rewritePermute(permute: Member): Replacement {
    const movement = movementOf(permute);
    const sources = sourcesOf(permute);
    const swapped = sources.reduce(
      (set, use, index) => (this.isReadSwapped(use) ? set | (FIRST << index) : set),
      this.isResultSwapped(permute) ? RESULT : 0,
    );
    const registers = sources.map((use) => this.registerFor(use));
    const mask = swappedMask(movement, swapped);
    const form = freedomOf(movement).forms[swapped];

    if (!form) {
      const operands = [permute.reg, registers[0], registers[1] ?? registers[0], this.controlFor(permute, mask)];
      return { row: vperm, operands, why: swapped ? describePermute(permute, vperm, mask, swapped) : undefined };
    }
    const { row, immediate } = form.native;
    const inputs = form.inputs.map((source) => registers[source]);
    const operands = [permute.reg, ...inputs, ...(immediate === undefined ? [] : [immediate])];
    const isAsItWas = mask.every((byte, index) => byte === movement.mask[index]) && row === permute.row;
    const why = swapped ? describePermute(permute, row, mask, swapped) : `One ${row.mnemonic} does the same.`;
    return { row, operands, why: isAsItWas ? undefined : why };
  }

  /** The control is stored with its halves exchanged, so `lxvd2x` needs no swap. */
  private controlFor(permute: Member, mask: Mask): Reg {
    const old = permute.inputs[2]?.source.root;
    const block = old?.block ?? this.model.costs.outsideLoops(permute.block);
    const bits = swapHalves(controlOfMask(mask));
    // An old control that is reused stays where it is, which need not be before the readers of another.
    const key = `${old?.reg} ${block.id} ${bits}`;
    const known = this.controls.get(key);
    if (known !== undefined) return known;

    const place = this.poolAddress(permute, block, { kind: 'constant', bits, bytes: 16, laneBits: 8 });
    const why = 'It loads the control vector of a vperm, which the pool holds ready swapped.';
    const isReused = old !== undefined && this.spareControls.delete(old);
    const reg = isReused ? old.reg : this.newRegister(VSX);
    if (isReused) this.edit.replacements.set(old, { row: lxvd2x, operands: [reg, place], why });
    else this.edit.insertions.push({ block, code: [make(permute, lxvd2x, reg, place)], why });
    this.edit.swappedRegisters.delete(reg);
    this.controls.set(key, reg);
    return reg;
  }

  private poolAddress(near: Member, block: MachineBlock, symbol: ConstantSymbol): Address {
    const [high, base] = [this.newRegister(GPR), this.newRegister(GPR)];
    const code = [
      make(near, tocHigh, high, address({ symbol })),
      make(near, addressOf, base, address({ base: high, symbol })),
    ];
    this.edit.insertions.push({ block, code });
    return address({ base, symbol });
  }
}

export function editFor(model: Model, plan: SwapPlan, newRegister: NewRegister): Edit {
  return new Rewriter(model, plan, newRegister).run();
}

/** Drops the swaps of loads and stores, and makes up for nothing. It is wrong on purpose. */
export function forcedEdit({ members, swaps }: Web): Edit {
  const edit = new Edit();
  const registers = new Map<Member, Reg>();
  for (const swap of swaps.filter(isMemorySwap)) {
    const { source } = swap.inputs[0];
    edit.removed.add(swap);
    registers.set(swap, registers.get(source) ?? source.reg);
  }
  for (const member of members) {
    if (edit.removed.has(member)) continue;
    const operands = member.operands.slice();
    for (const { position, source } of member.inputs) operands[position] = registers.get(source) ?? source.reg;
    edit.replacements.set(member, { row: member.row, operands });
    if (member.role === 'boundary' || member.role === 'scalar') continue;
    edit.swappedRegisters.add(member.reg);
    if (member.role !== 'store' && !loadsSwapped(member)) edit.swappedMembers.push(member);
  }
  return edit;
}
