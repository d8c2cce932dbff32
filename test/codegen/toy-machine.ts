/** A machine with six registers and every awkward kind of operand, and an interpreter for its code at any stage. */
import { COPY, machine, UNDEFINED } from '../../src/compiler/codegen/machine';
import { def, immediate, instruction, label, use } from '../../src/compiler/codegen/row';

const registerClass = (name, members) => ({ name, file: 'toy', members, bytes: 8, spell: (reg) => `r${reg}` });
export const ANY = registerClass('any', [0, 1, 2, 3, 4, 5]);
const LOW = registerClass('low', [0, 1]);
const HIGH = registerClass('high', [2, 3, 4, 5]);
const memory = { role: 'address', base: ANY, index: ANY, spell: ({ base }) => `[${base}]` };
const number = immediate([0]);

const row = (asm, operands, run, more = {}) => instruction({ asm, operands, run, doc: '', lanes: 'scalar', ...more });
const tied = def(ANY, { tiedTo: 'a' });

export const rows = {
  constant: row('li {d}, {n}', { d: def(ANY), n: number }, ({ n }) => n),
  zero: row('zero {d}', { d: def(ANY) }, () => 0n, { flags: 'writes' }),
  step: row('step {d}, {a}', { d: def(ANY), a: use(ANY) }, ({ a }) => a + 1n),
  add: row('add {d}, {b}', { d: tied, a: use(ANY), b: use(ANY) }, ({ a, b }) => a + b, { commutes: ['a', 'b'] }),
  sub: row('sub {d}, {b}', { d: tied, a: use(ANY), b: use(HIGH) }, ({ a, b }) => a * 3n - b),
  mix: row('mix {d}, {a}, {b}', { d: def(HIGH), a: use(LOW), b: use(ANY) }, ({ a, b }) => a * 31n + b),
  early: row(
    'early {d}, {a}, {b}',
    { d: def(ANY, { early: true }), a: use(ANY), b: use(ANY) },
    ({ a, b }) => a ^ (b * 5n),
  ),
  compare: row('cmp {a}, {n}', { a: use(ANY), n: number }, ({ a, n }, cpu) => cpu.compare(a % 4n < n), {
    flags: 'writes',
  }),
  choose: row('cmov {d}, {b}', { d: tied, a: use(ANY), b: use(ANY) }, ({ a, b }, cpu) => (cpu.flags ? b : a), {
    flags: 'reads',
  }),
  print: row('print {a}', { a: use(ANY) }, ({ a }, cpu) => cpu.print(a), { effect: 'other' }),
  move: row('mov {d}, {a}', { d: def(ANY), a: use(ANY) }, ({ a }) => a),
  store: row('st {a}, {m}', { a: use(ANY), m: memory }, ({ a, m }, cpu) => cpu.store(m, a), { effect: 'store' }),
  load: row('ld {d}, {m}', { d: def(ANY), m: memory }, ({ m }, cpu) => cpu.load(m), { effect: 'load' }),
  call: row('call', {}, (_, cpu) => cpu.call(), { control: 'call' }),
  jump: row('b {to}', { to: label }, ({ to }, cpu) => cpu.jump(to), { control: 'jump' }),
  branch: row(
    'bf {n}, {to}',
    { n: number, to: label },
    ({ n, to }, cpu) => (cpu.flags === Boolean(n) ? cpu.jump(to) : undefined),
    {
      control: 'branch',
      flags: 'reads',
      reach: 160,
    },
  ),
  ret: row('ret', {}, (_, cpu) => cpu.jump(undefined), { control: 'return' }),
};

export const toyTarget = {
  classOfPhysical: () => ANY,
  abi: { preservedBytes: (reg) => (reg === 4 || reg === 5 ? Infinity : 0), stackPointer: 6 },
  frame: {
    reserved: () => [],
    copy: (to, from) => [machine(rows.move, to, from)],
    spill: (reg, _, slot) => [machine(rows.store, reg, slot)],
    reload: (reg, _, slot) => [machine(rows.load, reg, slot)],
  },
  branches: { jump: rows.jump, invert: (branch, to) => machine(rows.branch, 1n - branch.operands[0], to) },
  syntax: { comment: '#', loopAlign: 2 },
};

/** Gives what the function prints, and how many times each row ran. Reading what holds nothing throws. */
export function execute(fn) {
  const registers = new Map([[0, 7n]]);
  const slots = new Map();
  const printed = [];
  const counts = new Map();
  const read = (store, place) => {
    if (!store.has(place)) throw new Error('A read of nothing');
    return store.get(place);
  };
  let hasJumped: boolean;
  let next = fn.entry;
  const cpu = {
    flags: undefined,
    compare: (holds) => void Object.assign(cpu, { flags: holds }),
    print: (value) => void printed.push(value),
    store: ({ slot }, value) => void slots.set(slot, value),
    load: ({ slot }) => read(slots, slot),
    call() {
      const result = read(registers, 0) * 3n + read(registers, 1);
      for (const reg of [1, 2, 3]) registers.delete(reg);
      registers.set(0, BigInt.asUintN(32, result));
    },
    jump(to) {
      hasJumped = true;
      next = to;
    },
  };

  for (let block = fn.entry, previous = fn.entry; block; previous = block, block = next) {
    const edge = block.predecessors.indexOf(previous);
    const incoming = block.phis.map(({ sources }) => read(registers, sources[edge]));
    for (const [index, phi] of block.phis.entries()) registers.set(phi.def, incoming[index]);
    hasJumped = false;
    for (const { row, operands } of block.instructions) {
      const inputs = row.specs.map((spec, at) => [
        row.names[at],
        spec.role === 'use' ? read(registers, operands[at]) : operands[at],
      ]);
      if (row.flags === 'reads' && cpu.flags === undefined) throw new Error('The flags were overwritten');
      if (row.flags === 'writes') cpu.flags = undefined;
      const result = row.run(Object.fromEntries(inputs), cpu);
      if (row.defCount > 0) registers.set(operands[0], BigInt.asUintN(32, result));
      if (row !== COPY && row !== UNDEFINED) counts.set(row, (counts.get(row) ?? 0) + 1);
      if (hasJumped) break;
    }
    if (!hasJumped) next = fn.blocks[fn.blocks.indexOf(block) + 1];
  }
  return { printed, count: (row) => counts.get(row) ?? 0 };
}
