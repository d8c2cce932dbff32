/** Instructions that move the stack pointer in a function's body. Their effect keeps them in their place. */
import { def, use } from '../../../codegen/row';
import { STACK_POINTER, X } from '../registers';
import { single } from './family';

export const readStackPointer = single({
  asm: 'mov {d}, sp',
  operands: { d: def(X) },
  doc: 'Copies the stack pointer.',
  lanes: 'scalar',
  effect: 'other',
  run: (_, cpu) => cpu.read(STACK_POINTER),
});

export const writeStackPointer = single({
  asm: 'mov sp, {a}',
  operands: { a: use(X) },
  doc: 'Sets the stack pointer.',
  lanes: 'scalar',
  effect: 'other',
  run: ({ a }, cpu) => cpu.write(STACK_POINTER, BigInt.asUintN(64, a)),
});

export const growStack = single({
  asm: 'sub sp, sp, {bytes}',
  operands: { bytes: use(X) },
  doc: 'Makes room on the stack.',
  lanes: 'scalar',
  // The loop that may take its place, to probe the stack, compares.
  flags: 'writes',
  effect: 'other',
  run: ({ bytes }, cpu) => cpu.write(STACK_POINTER, BigInt.asUintN(64, cpu.read(STACK_POINTER) - bytes)),
});

export const touchStack = single({
  asm: 'ldr xzr, [sp]',
  operands: {},
  doc: 'Touches the top of the stack, which faults if the stack has grown into its guard page.',
  lanes: 'scalar',
  effect: 'other',
  run: (_, cpu) => void cpu.load(cpu.read(STACK_POINTER), 8),
});
