import { describe, expect, test } from 'vitest';
import { allocateRegisters } from '../../src/compiler/codegen/allocate';
import { AllocationChecker } from '../../src/compiler/codegen/allocate/checker';
import { layOutBlocks } from '../../src/compiler/codegen/finish/layout';
import { leaveSsa } from '../../src/compiler/codegen/leave-ssa';
import { COPY } from '../../src/compiler/codegen/machine';
import { optimiseMachineCode } from '../../src/compiler/codegen/optimise';
import { randomProgram, ToyBuilder } from './toy-builder';
import { ANY, execute, rows, toyTarget } from './toy-machine';

function seeded(seed) {
  let state = seed * 2654435761;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Compiles `fn`, demands the same output as before, and gives the run. */
function compiled(fn, { optimise = true, note = '' } = {}) {
  const { printed } = execute(fn);
  if (optimise) optimiseMachineCode(fn, toyTarget);
  allocateRegisters(fn, toyTarget, { check: true, shrinkWraps: true });
  layOutBlocks(fn, toyTarget);
  const run = execute(fn);
  expect(run.printed, note).toEqual(printed);
  return run;
}

const manyValues = (b, count) => {
  const values = [b.argument];
  while (values.length < count) values.push(b.emit(rows.step, values.at(-1)));
  return values;
};

test('a target that does without allocation keeps the meaning of random programs, with no phi, spill or tie left', () => {
  for (let seed = 1; seed <= 60; seed++) {
    const fn = randomProgram(seeded(seed));
    const { printed } = execute(fn);
    leaveSsa(fn, toyTarget);
    layOutBlocks(fn, toyTarget);
    expect(execute(fn).printed, `seed ${seed}`).toEqual(printed);
    expect(fn.blocks.flatMap(({ phis }) => phis)).toEqual([]);
    expect(fn.slots).toEqual([]);
    const isUnfinished = ({ row, operands }) =>
      row === COPY || row.ties.some((use, def) => use >= 0 && operands[use] !== operands[def]);
    expect(fn.blocks.flatMap(({ instructions }) => instructions).filter(isUnfinished)).toEqual([]);
  }
});

describe('register allocation and layout', () => {
  test('keep the meaning of random programs under pressure', () => {
    for (let seed = 1; seed <= Number(process.env.PROGRAMS ?? 120); seed++) {
      compiled(randomProgram(seeded(seed)), { optimise: seed % 2 === 0, note: `seed ${seed}` });
    }
  });

  test('leave a loop with no move and one branch', () => {
    const b = new ToyBuilder();
    const addend = b.emit(rows.step, b.argument);
    const run = compiled(b.finish(b.loop(3, [b.argument], ([sum]) => [b.emit(rows.add, addend, sum)])));
    expect([rows.move, rows.jump, rows.branch].map(run.count)).toEqual([0, 0, 3]);
  });

  test('keep the moves of a back edge from adding a jump to each trip', () => {
    const b = new ToyBuilder();
    const run = compiled(b.finish(b.loop(3, manyValues(b, 2), ([x, y]) => [y, x])));
    expect([rows.jump, rows.branch].map(run.count)).toEqual([1, 3]);
  });

  test('spill around a loop, not in it', () => {
    const accesses = (trips) => {
      const b = new ToyBuilder();
      const [start, factor, ...idle] = manyValues(b, 12);
      const result = b.loop(trips, [start], ([sum]) => [b.emit(rows.add, sum, factor)]);
      const run = compiled(b.finish(idle.concat(result, factor)));
      return run.count(rows.load) + run.count(rows.store);
    };
    expect(accesses(1)).toBeGreaterThan(0);
    expect(accesses(3)).toBe(accesses(1));
  });

  test('make a constant again and do not spill it', () => {
    const b = new ToyBuilder();
    const constants = Array.from({ length: 12 }, (_, index) => b.emit(rows.constant, BigInt(index)));
    const run = compiled(b.finish(constants));
    expect([rows.store, rows.constant].map(run.count)).toEqual([0, 12]);
  });

  test('share a slot between values that are never live together', () => {
    const slots = (rounds) => {
      const b = new ToyBuilder();
      for (let round = 0; round < rounds; round++) {
        for (const value of manyValues(b, 10)) b.append(rows.print, value);
      }
      const fn = b.finish([b.argument]);
      compiled(fn, { optimise: false });
      return fn.slots.length;
    };
    expect(slots(6)).toBeLessThanOrEqual(slots(1) + 1);
  });

  test('hoist an invariant out of a nest', () => {
    const b = new ToyBuilder();
    const inner = ([sum]) => [b.emit(rows.add, sum, b.emit(rows.early, b.argument, b.argument))];
    const run = compiled(b.finish(b.loop(3, [b.argument], (outer) => b.loop(3, outer, inner))));
    expect(run.count(rows.early)).toBe(1);
  });
});

describe('the allocation checker', () => {
  const check = (assignment) => {
    const b = new ToyBuilder();
    b.block.instructions = [];
    const fn = b.finish([b.emit(rows.constant, 1n), b.emit(rows.constant, 2n)]);
    const checker = new AllocationChecker(fn, toyTarget.abi, []);
    for (const [index, reg] of assignment.entries()) fn.entry.instructions[index].operands[0] = reg;
    checker.check({ steps: new Map([[fn.entry, fn.entry.instructions]]), edges: [] });
  };

  test('lets a narrow move carry a narrow copy of a value, but not the value', () => {
    const printAfterNarrowMove = (isWideRead) => {
      const b = new ToyBuilder();
      b.block.instructions = [];
      const registers = { ...ANY, bytes: 4 };
      const [wide, narrow] = [b.emit(rows.constant, 1n), b.fn.newRegister(registers)];
      b.append(COPY, narrow, wide);
      const fn = b.finish([isWideRead ? wide : narrow]);
      const checker = new AllocationChecker(fn, toyTarget.abi, []);
      const [make, copy, print] = fn.entry.instructions;
      [make.operands[0], print.operands[0]] = [0, 1];
      const steps = [make, { kind: 'move', from: 0, to: 1, registers }, copy, print];
      checker.check({ steps: new Map([[fn.entry, steps]]), edges: [] });
    };
    expect(() => printAfterNarrowMove(false)).not.toThrow();
    expect(() => printAfterNarrowMove(true)).toThrow(/is not in/);
  });

  test('accepts a right allocation', () => expect(() => check([0, 1, 0, 1])).not.toThrow());
  test('refuses a value that was overwritten', () => expect(() => check([0, 0, 0, 0])).toThrow(/is not in/));
  test('refuses a register of another class', () => expect(() => check([6, 1, 6, 1])).toThrow(/is no any/));
});
