/** 32-bit x86 for Linux, with SSE4.2 for its floats and vectors. */

import type { HardeningHooks } from '../../codegen/harden/hooks';
import { type MachineInstruction, machine, symbolOf } from '../../codegen/machine';
import { mt } from '../../codegen/machine-types';
import { type RegisterClass, registerRange } from '../../codegen/registers';
import type { Target } from '../../codegen/target';
import { i686 } from '../list';
import { targets as wideTargets } from '../x86_64';
import { frameHooks, type Mode } from '../x86_64/frame';
import { inlineAssembly } from '../x86_64/inline-assembly';
import { applyPeepholes } from '../x86_64/polish/peepholes';
import { dropRepeats } from '../x86_64/polish/repeats';
import { GPR, R8, RAX, RCX, RDX, RSI, vectorRegisters, XMM, XMM0 } from '../x86_64/registers';
import { jcc } from '../x86_64/rows/control';
import { cmp } from '../x86_64/rows/integer';
import { abi } from './abi';
import { GOT, hasTwin, isPresent, narrowed, narrowRows, widenRows } from './narrow';
import { allocateStack, call, findTable, loadGuard, ownRows, pop, push, pushCounter } from './rows';
import { i686Rules } from './rules';

const [sse4] = wideTargets;
/** Where glibc and musl keep the guard. */
const GUARD_OFFSET = 20;

function readsTable({ row, operands }: MachineInstruction): boolean {
  return (
    /%ebx|@PLT/.test(row.asm) ||
    row.places.some((place) => row.specs[place].role === 'address' && symbolOf(operands[place]))
  );
}

const mode: Mode = {
  word: 4,
  push,
  pop,
  allocateStack,
  redZoneBytes: 0,
  basePointer: RSI,
  scratch: [RAX],
  absent: registerRange(0, XMM0 + 16).filter((reg) => !isPresent(reg)),
  table: { register: GOT, pushCounter, find: findTable },
};

const frame = frameHooks('sse', mode);
const asWord = (registers: RegisterClass): RegisterClass => (registers.file === 'general' ? GPR[4] : registers);
const narrowAll = (code: MachineInstruction[]): MachineInstruction[] =>
  code.map((each) => Object.assign(each, { row: narrowed(each.row) }));

const hardening: HardeningHooks = {
  loadGuard: (to, { kind = 'tls', register = 'gs', offset = GUARD_OFFSET, symbol }) =>
    kind === 'tls' && register === 'gs' && !symbol ? machine(loadGuard, to, offset) : undefined,
  branchIfDifferent: (a, b, to) => [machine(cmp.register(4), a, b), machine(jcc('ne'), to)],
  // The C library links this one in statically, so that it needs no table.
  call: (callee) => machine(call('near', false), { ...callee, name: `${callee.name}_local`, isNear: true }),
  argumentRegisters: [RAX, RCX, RDX, ...vectorRegisters.slice(0, 3)],
  scratchRegisters: [],
  vectorRegisters: vectorRegisters.filter(isPresent),
  zero: (reg) => narrowAll([sse4.hardening.zero(reg)])[0],
};

const target: Target = {
  ...sse4,
  ...i686,
  machinePasses: [],
  wordBits: 32,
  pointerBits: 32,
  classOf: (type) => (type === mt.i64 ? GPR[4] : sse4.classOf(type)),
  classOfPhysical: (reg) => (reg < R8 ? GPR[4] : XMM),
  rows: () => [...sse4.rows().filter(hasTwin).map(narrowed), ...ownRows()],
  rules: i686Rules,
  abi,
  frame: {
    ...frame,
    copy: (to, from, registers) => narrowAll(frame.copy(to, from, asWord(registers))),
    spill: (reg, registers, slot) => narrowAll(frame.spill(reg, asWord(registers), slot)),
    reload: (reg, registers, slot) => narrowAll(frame.reload(reg, asWord(registers), slot)),
  },
  hardening,
  inlineAssembly: inlineAssembly(false, 4),
  tune(fn) {
    narrowRows(fn);
    fn.needsTable = fn.blocks.some(({ instructions }) => instructions.some(readsTable));
  },
  polish(fn) {
    widenRows(fn);
    dropRepeats(fn);
    applyPeepholes(fn);
    narrowRows(fn);
  },
};

export const targets: readonly Target[] = [target];
