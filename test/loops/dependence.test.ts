import { describe, expect, test } from 'vitest';
import { Aliasing, accessedLocation } from '../../src/compiler/analysis/aliasing';
import { addressRange, dependenceBetween, describeAccess } from '../../src/compiler/analysis/dependence';
import { analyse, show } from './support';

describe('aliasing', () => {
  const { fn, named } = analyse(`
    @one = global [4 x i32] zeroinitializer
    @other = global i32 0
    declare void @keep(ptr)
    define void @f(ptr noalias %own, ptr %p, ptr %q, i64 %i, i1 %which) {
      %local = alloca i32
      %leaked = alloca i32
      call void @keep(ptr %leaked)
      %loaded = load ptr, ptr %p
      %j = add nsw i64 %i, 1
      %p.i = getelementptr i32, ptr %p, i64 %i
      %p.j = getelementptr i32, ptr %p, i64 %j
      %p.j.again = getelementptr i8, ptr %p.i, i64 4
      %p.between = getelementptr i8, ptr %p.i, i64 2
      %in.one = getelementptr i32, ptr @one, i64 %i
      %in.other = getelementptr i32, ptr @other, i64 0
      %either = select i1 %which, ptr %own, ptr %q
      ret void
    }`);
  const aliasing = new Aliasing(fn);
  const at = (name) => ({ pointer: named(name), size: 4 });

  test.each([
    ['p', 'q', 'may'],
    ['own', 'p', 'no'],
    ['own', 'loaded', 'no'],
    ['own', 'either', 'may'],
    ['local', 'either', 'no'],
    ['local', 'loaded', 'no'],
    ['leaked', 'loaded', 'may'],
    ['leaked', 'p', 'no'],
    ['in.one', 'in.other', 'no'],
    ['in.one', 'p', 'may'],
    ['p.i', 'p.j', 'no'],
    ['p.j', 'p.j.again', 'must'],
    ['p.j', 'p.between', 'may'],
  ])('%s and %s: %s', (a, b, answer) => {
    expect([aliasing.alias(at(a), at(b)), aliasing.alias(at(b), at(a))]).toEqual([answer, answer]);
  });

  test('a call writes only what it can reach', () => {
    const [call] = fn.findAll('call');
    const locations = [at('local'), at('own'), at('leaked'), accessedLocation(named('loaded'))];
    expect(locations.map((location) => aliasing.mayWrite(call, location))).toEqual([false, false, true, true]);
  });
});

/** Loads `a[first]` and then stores `array[second]`, where both are computed from %i. */
function pair(first, second, { array = '%a', bound = '%n', flags = 'nsw', extension = 'sext' } = {}) {
  const { evolution, loop, fn } = analyse(`
    define void @f(ptr %a, ptr %b, ptr noalias %c, i32 %n) {
    entry:
      %any = icmp sgt i32 ${bound}, 0
      br i1 %any, label %loop, label %done
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %twice = mul ${flags} i32 %i, 2
      %first = ${first.replace(' ', ` ${flags} i32 `)}
      %second = ${second.replace(' ', ` ${flags} i32 `)}
      %first.wide = ${extension} i32 %first to i64
      %second.wide = ${extension} i32 %second to i64
      %p = getelementptr inbounds i32, ptr %a, i64 %first.wide
      %q = getelementptr inbounds i32, ptr ${array}, i64 %second.wide
      %x = load i32, ptr %p
      store i32 %x, ptr %q
      %next = add nsw i32 %i, 1
      %more = icmp slt i32 %next, ${bound}
      br i1 %more, label %loop, label %done
    done:
      ret void
    }`);
  const [load, store] = ['load', 'store'].map((opcode) =>
    describeAccess(fn.findAll(opcode)[0], loop, evolution, evolution.tripCount(loop).backEdges),
  );
  return {
    dependence: dependenceBetween(load, store, loop, evolution),
    range: addressRange(store, loop, evolution),
    store,
  };
}

describe('dependences', () => {
  test.each([
    ['add %i, 0', 'add %i, 0', 0n],
    ['add %i, 3', 'add %i, 0', 3n],
    ['add %i, 0', 'add %i, 1', -1n],
    ['sub %n, %i', 'sub %n, %i', 0n],
    ['sub 9, %i', 'sub 7, %i', -2n],
    ['add %twice, 0', 'add %twice, 4', -2n],
  ])('%s and %s are %d apart', (first, second, distance) => {
    expect(pair(first, second).dependence).toEqual({ kind: 'distance', least: distance, most: distance });
  });

  test.each([
    ['even and odd elements', 'add %twice, 0', 'add %twice, 1', {}],
    ['the two halves', 'add %i, 0', 'add %i, %n', {}],
    ['further apart than the loop is long', 'add %i, 0', 'add %i, 8', { bound: '8' }],
    ['a noalias array', 'add %i, 0', 'add %i, 1', { array: '%c' }],
  ])('%s are independent', (_, first, second, options) => {
    expect(pair(first, second, options).dependence.kind).toBe('independent');
  });

  test('two pointers need a test of their ranges', () => {
    const { dependence, range } = pair('add %i, 0', 'sub %n, %i', { array: '%b' });
    expect(dependence.kind).toBe('unknown');
    expect([show(range.low), show(range.high)]).toEqual(['b + 4', '4*n + b + 4']);
  });

  test('an index that might wrap is linear only under an assumption', () => {
    const { store } = pair('add %i, 0', 'add %twice, 9', { flags: '', extension: 'zext' });
    expect(show(store.address.step)).toBe('8');
    expect(store.assumptions.map(({ expr }) => show(expr))).toEqual(['2*n + 7']);
  });
});
