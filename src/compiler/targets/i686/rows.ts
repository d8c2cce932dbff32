/** What differs from x86-64 in more than the width of an address: calls, the stack, and position-independent code. */

import { catalogue } from '../../codegen/catalogue';
import { SIMULATED_GUARD } from '../../codegen/harden/hooks';
import type { ThreadModel } from '../../codegen/machine';
import { def, immediate, instruction, type Row, type RowDefinition, symbol, use } from '../../codegen/row';
import { interpret, wrap } from '../../ir/arithmetic';
import { callsLoader } from '../semantics';
import { GPR, RAX, RSP } from '../x86_64/registers';
import * as control from '../x86_64/rows/control';
import { add, multiplyWide } from '../x86_64/rows/integer';
import * as moves from '../x86_64/rows/moves';

export const { family, single, list: ownRows } = catalogue<RowDefinition, Row>(instruction);

const WORD = GPR[4];
const ordered = { lanes: 'scalar', effect: 'other' } as const;

/** x86-64's instruction, on a word of this machine. */
function like(row: Row, asm: string, changes?: Partial<RowDefinition>): RowDefinition {
  const { doc, lanes, run, effect, flags, control } = row;
  const operands = Object.entries(row.operands).map(([name, spec]) => [
    name,
    'class' in spec ? { ...spec, class: WORD } : spec,
  ]);
  return {
    asm,
    operands: Object.fromEntries(operands),
    doc,
    lanes,
    run,
    effect,
    flags,
    control,
    timedAs: row,
    ...changes,
  };
}

/** A function that is given a place for its result pops the pointer to that, and its caller makes room again. */
export const call = family(
  [
    ['near', 'far', 'indirect'],
    [false, true],
  ],
  (callee, isPopped) =>
    like(
      control.call.plain(callee),
      `calll ${{ near: '{to}', far: '{to}@PLT', indirect: '*{to}' }[callee]}${isPopped ? '\nsubl $4, %esp' : ''}`,
    ),
);

export const ret = family([[false, true]], (pops) => like(control.ret(false), pops ? 'retl $4' : 'retl'));
export const jumpIndirect = single(
  like(control.jmpIndirect, 'jmpl *{to}', { run: ({ to }, cpu) => cpu.jump(wrap(32, to)) }),
);

export const push = single(
  like(moves.push, 'pushl {a}', {
    run({ a }, cpu) {
      cpu.write(RSP, wrap(32, cpu.read(RSP) - 4n));
      cpu.store(cpu.read(RSP), 4, wrap(32, a));
    },
  }),
);

export const pop = single(
  like(moves.pop, 'popl {d}', {
    run(_, cpu) {
      const top = wrap(32, cpu.read(RSP));
      cpu.write(RSP, top + 4n);
      return cpu.load(top, 4);
    },
  }),
);

export const allocateStack = single(
  like(moves.allocateStack, 'subl {size}, %esp\nleal {offset}(%esp), {d}', {
    run({ size, offset }, cpu) {
      cpu.write(RSP, wrap(32, cpu.read(RSP) - size));
      return cpu.read(RSP) + offset;
    },
  }),
);
export const readStackPointer = single(like(moves.readStackPointer, 'movl %esp, {d}'));
export const writeStackPointer = single(like(moves.writeStackPointer, 'movl {a}, %esp'));

export const multiply = family([[true, false]], (isSigned) =>
  like(multiplyWide(isSigned), `${isSigned ? 'imull' : 'mull'} {b}`, {
    doc: `Multiplies %eax by the operand, ${isSigned ? 'signed' : 'unsigned'}, giving all 64 bits in %edx:%eax.`,
    run({ a, b }) {
      const product = interpret(32, wrap(32, a), isSigned) * interpret(32, wrap(32, b), isSigned);
      return { high: wrap(32, product >> 32n), low: wrap(32, product) };
    },
  }),
);

/** No instruction reads the program counter, but a call pushes it. The simulator's symbols are absolute, so it has no table. */
export const pushCounter = single({
  ...ordered,
  asm: 'calll 0f\n0:',
  operands: {},
  doc: 'Calls the next instruction, which pushes its address.',
  timedAs: moves.push,
  run: (_, cpu) => push.run({ a: 0n }, cpu),
});

export const findTable = single({
  ...ordered,
  asm: 'addl $_GLOBAL_OFFSET_TABLE_+1, {d}',
  operands: { d: def(WORD, { tiedTo: 'a' }), a: use(WORD) },
  doc: 'Adds the distance from the instruction before to the global offset table.',
  flags: 'writes',
  timedAs: add.immediate(4),
  run: () => 0n,
});

function finding(asm: string, doc: string, traits?: Partial<RowDefinition>): Row {
  const d = def(WORD, traits?.control && { fixed: RAX });
  return single({
    asm,
    operands: { d, name: symbol },
    doc,
    lanes: 'scalar',
    timedAs: moves.loadFromGot,
    run: ({ name }) => name,
    ...traits,
  });
}

export const loadFromGot = finding('movl {name}@GOT(%ebx), {d}', moves.loadFromGot.doc);
const dynamic = finding(
  'leal {name}@TLSGD(,%ebx,1), {d}\ncalll ___tls_get_addr@PLT',
  "Asks the loader for a thread-local variable's address.",
  callsLoader,
);

export const threadAddress: Readonly<Record<ThreadModel, Row>> = {
  generaldynamic: dynamic,
  localdynamic: dynamic,
  initialexec: finding(
    'movl %gs:0, {d}\naddl {name}@GOTNTPOFF(%ebx), {d}',
    "Adds a thread-local variable's offset, from the global offset table, to the thread pointer.",
    { flags: 'writes' },
  ),
  localexec: finding(
    'movl %gs:0, {d}\nleal {name}@NTPOFF({d}), {d}',
    "Adds a thread-local variable's offset, which the linker knows, to the thread pointer.",
  ),
};

export const loadGuard = single({
  asm: 'movl %gs:{offset}, {d}',
  operands: { d: def(WORD), offset: immediate([20]) },
  doc: "Loads the stack protector's secret from the thread's control block.",
  lanes: 'scalar',
  timedAs: moves.loadFromGot,
  run: () => wrap(32, SIMULATED_GUARD),
});
