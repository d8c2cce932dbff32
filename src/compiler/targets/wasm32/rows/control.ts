/** Jumps to labels, which become nested blocks and loops only when the function is written out; calls; and the stack pointer. */
import { SIMULATED_GUARD } from '../../../codegen/harden/hooks';
import { def, label, symbol, use } from '../../../codegen/row';
import { toSigned, wrap } from '../../../ir/arithmetic';
import { classes, SP, valueTypes } from '../registers';
import { family, memory, single } from './catalogue';

const condition = use(classes.i32);

export const jump = single({
  asm: 'br {to}',
  operands: { to: label },
  doc: 'Jumps to the end of the block, or the start of the loop, that is so many levels out.',
  lanes: 'scalar',
  control: 'jump',
  run: ({ to }, cpu) => cpu.jump(to),
});

export const branch = single({
  asm: 'br_if {a}, {to}',
  operands: { a: condition, to: label },
  doc: 'Jumps if the value is not zero: to the end of the block, or the start of the loop, that is so many levels out.',
  lanes: 'scalar',
  control: 'branch',
  run({ a, to }, cpu) {
    if (wrap(32, a) !== 0n) cpu.jump(to);
  },
});

export const branchByTable = single({
  asm: 'br_table {a}, {table}',
  operands: { a: condition, table: symbol },
  doc: 'Jumps to the entry of a list that the value picks.',
  lanes: 'scalar',
  control: 'indirect',
  run: ({ a, table }, cpu) => cpu.jump(table + toSigned(32, cpu.load(table + 4n * wrap(32, a), 4))),
});

/** By whether it is indirect, and the type of its result. */
export const call = family(
  [
    [false, true],
    [undefined, ...valueTypes],
  ],
  (isIndirect, result) => ({
    asm: `${isIndirect ? 'call_indirect' : 'call'} {to}`,
    operands: { to: isIndirect ? condition : symbol },
    doc: isIndirect ? "Calls the function that has this number in the module's table." : 'Calls a function.',
    lanes: result === 'v128' ? 'sensitive' : 'scalar',
    effect: 'other',
    control: 'call',
    run: ({ to }, cpu) => cpu.call(wrap(32, to)),
  }),
);

export const ret = single({
  asm: 'return',
  operands: {},
  doc: 'Returns to the caller.',
  lanes: 'scalar',
  control: 'return',
  run: (_, cpu) => cpu.return(),
});

export const unreachable = single({
  asm: 'unreachable',
  operands: {},
  doc: 'Traps.',
  lanes: 'scalar',
  effect: 'other',
  control: 'exit',
  run: (_, cpu) => cpu.trap('trap'),
});

export const readStackPointer = single({
  asm: 'global.get {d}, __stack_pointer',
  operands: { d: def(classes.i32) },
  doc: 'Reads the pointer to the stack in memory.',
  lanes: 'scalar',
  effect: 'other',
  run: (_, cpu) => cpu.read(SP),
});

export const writeStackPointer = single({
  asm: 'global.set __stack_pointer, {a}',
  operands: { a: condition },
  doc: 'Sets the pointer to the stack in memory.',
  lanes: 'scalar',
  effect: 'other',
  run: ({ a }, cpu) => cpu.write(SP, wrap(32, a)),
});

export const addressOfSlot = single({
  asm: 'frame.address {d}, {at}',
  operands: { d: def(classes.i32), at: memory },
  doc: 'Computes the address of a place in the frame.',
  lanes: 'scalar',
  run: ({ at }) => at,
});

export const loadGuard = single({
  asm: 'i32.load {d}, {name}',
  operands: { d: def(classes.i32), name: symbol },
  doc: "Loads the stack protector's secret from a global variable.",
  lanes: 'scalar',
  run: () => SIMULATED_GUARD,
});
