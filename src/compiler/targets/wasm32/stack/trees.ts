/** From three-address code to that of a stack machine: a value that is used once stays on the stack, if it can wait. */

import type { Names } from '../../../codegen/emit/instructions';
import type {
  Address,
  GlobalSymbol,
  MachineBlock,
  MachineFunction,
  MachineInstruction,
  MachineSymbol,
  TableSymbol,
} from '../../../codegen/machine';
import { isVirtual, type Reg } from '../../../codegen/registers';
import type { FunctionType } from '../abi';
import { RESULT, spellSignature, type ValueType } from '../registers';
import { branch, branchByTable, call, jump, loadGuard, readStackPointer, writeStackPointer } from '../rows/control';
import { constant, copy, symbolAddress } from '../rows/values';

export interface Local {
  readonly type: ValueType;
  /** How often the code reads and writes it. */
  reads: number;
  writes: number;
}

export interface Step {
  readonly name: string;
  readonly operands?: string;
  readonly local?: Local;
  /** Of a branch. */
  readonly targets?: readonly MachineBlock[];
  readonly source?: MachineInstruction;
}

export interface Surroundings {
  readonly names: Names;
  readonly parameters: readonly Local[];
  /** Gives the steps of a direct call. */
  callOf(callee: GlobalSymbol, type: FunctionType, isResultUsed: boolean): Step[];
}

/** An instruction, with locals in place of its registers. */
interface Resolved {
  readonly source: MachineInstruction;
  readonly inputs: readonly Local[];
  readonly output: Local | undefined;
}

/** These bound the work for each instruction. */
const [MOST_WAITING, MOST_STEPS] = [32, 64];

/** A physical register is a new local each time that it is written. */
function resolveAll(fn: MachineFunction, parameters: readonly Local[]): Resolved[][] {
  const locals = new Map<Reg, Local>(parameters.entries());
  const localOf = (reg: Reg, type: string, isNew: boolean): Local => {
    const local = (!isNew && locals.get(reg)) || { type: type as ValueType, reads: 0, writes: 0 };
    locals.set(reg, local);
    return local;
  };
  const resolve = (source: MachineInstruction): Resolved => {
    const { row, operands, implicitUses } = source;
    const inputs = implicitUses.map((reg) => locals.get(reg) as Local);
    source.forEachUse((reg, { name }) => inputs.push(localOf(reg, name, false)));
    const [reg, type] =
      row.defCount > 0 ? [operands[0] as Reg, row.defs[0].class.name] : [RESULT, call.keysOf(row)?.[1]];
    const output = type === undefined ? undefined : localOf(reg, type, !isVirtual(reg));
    for (const input of inputs) input.reads++;
    if (output) output.writes++;
    return { source, inputs, output };
  };
  return fn.blocks.map(({ instructions }) => instructions.map(resolve));
}

/** What follows the pushes of its inputs. */
function stepsOf({ source, inputs, output }: Resolved, { names, callOf }: Surroundings): Step[] {
  const { row, operands } = source;
  const { mnemonic: name } = row;
  if (copy.keysOf(row)) return [];
  // An empty `asm` is a comment, which leaves its input on the stack.
  if (name.startsWith('#') && !output) return [{ name, source }, ...inputs.map(() => ({ name: 'drop', source }))];
  if (row === jump || row === branch) return [{ name, source, targets: [operands.at(-1) as MachineBlock] }];
  if (row === branchByTable) return [{ name, source, targets: (operands[1] as TableSymbol).targets }];
  if (row === readStackPointer || row === writeStackPointer) return [{ name, source, operands: '__stack_pointer' }];
  const [isIndirect] = call.keysOf(row) ?? [];
  if (isIndirect !== undefined) {
    const type = {
      parameters: inputs.slice(0, source.implicitUses.length).map((input) => input.type),
      result: output?.type,
    };
    const steps = isIndirect
      ? [{ name, operands: spellSignature(type.parameters, type.result) }]
      : callOf(operands[0] as GlobalSymbol, type, Boolean(output?.reads));
    const isDropped = output?.reads === 0 && steps.some((step) => step.name.startsWith('call'));
    return [...steps, ...(isDropped ? [{ name: 'drop' }] : [])].map((step) => ({ ...step, source }));
  }
  const written = row.specs.flatMap((spec, index) => {
    const operand = operands[index];
    if (spec.role === 'address') return String((operand as Address).offset);
    if (spec.role === 'symbol') return names.symbol(operand as MachineSymbol);
    return spec.role === 'immediate' ? (spec.spell ?? String)(BigInt(operand as bigint)) : [];
  });
  const own = { name, source, operands: written.join(', ') };
  return row === loadGuard ? [{ name: 'i32.const', operands: '0', source }, own] : [own];
}

function stackBlock(block: readonly Resolved[], constants: ReadonlyMap<Local, Step>, around: Surroundings): Step[] {
  const code: Step[] = [];
  const waiting = new Map<Local, Step[]>();
  const readHere = new Set(block.flatMap(({ inputs }) => inputs));
  const assign = (local: Local, steps: readonly Step[], source = steps.at(-1)?.source): void => {
    code.push(...steps, { name: 'local.set', local, source });
  };
  const flush = (isAffected: (step: Step) => boolean): void => {
    for (const [local, steps] of waiting) {
      if (!steps.some(isAffected)) continue;
      waiting.delete(local);
      assign(local, steps);
    }
  };
  for (const resolved of block) {
    const { source, inputs, output } = resolved;
    const { row } = source;
    if (output && constants.has(output)) continue;
    const pushes = inputs.flatMap((local): Step[] => {
      const known = constants.get(local);
      const steps = waiting.get(local) ?? [{ ...(known ?? { name: 'local.get', local }), source }];
      waiting.delete(local);
      return steps;
    });
    const steps = [...pushes, ...stepsOf(resolved, around)];
    const hasEffect = (row.effect !== undefined && row.effect !== 'load') || source.isOrdered;
    if (row.control && row.control !== 'call') flush(() => true);
    else if (hasEffect) flush((step) => step.source?.row.effect !== undefined);
    if (!output || (output.reads === 0 && row.control)) code.push(...steps);
    else if (
      !hasEffect &&
      output.reads === 1 &&
      output.writes === 1 &&
      readHere.has(output) &&
      steps.length < MOST_STEPS &&
      waiting.size < MOST_WAITING
    )
      waiting.set(output, steps);
    else {
      flush(({ local }) => local === output);
      assign(output, steps, source);
    }
  }
  flush(() => true);
  return code;
}

/** By the place of each block. A scalar constant is written out wherever it is used. */
export function stackCode(fn: MachineFunction, around: Surroundings): Step[][] {
  const blocks = resolveAll(fn, around.parameters);
  const constants = new Map<Local, Step>();
  for (const resolved of blocks.flat()) {
    const { source, output } = resolved;
    if (output?.writes === 1 && (constant.keysOf(source.row) || source.row === symbolAddress))
      constants.set(output, stepsOf(resolved, around)[0]);
  }
  return blocks.map((block) => stackBlock(block, constants, around));
}
