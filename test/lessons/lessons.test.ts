import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { comparePair, Pair } from '../../src/compiler/compare';
import { createDocument } from '../../src/document/document';
import { course } from '../../src/lessons/course';
import { examples } from '../../src/lessons/examples';
import { readLesson, writeLesson } from '../../src/lessons/lesson';
import { auditExercise } from '../../src/worker/audit-lesson';
import { checkExercise, Evidence } from '../../src/worker/claims';
import { resolveSettings } from '../../src/worker/resolve-settings';
import { programOf } from '../clang/support';
import { proving } from '../compare/support';

/** With the IR of each target that it shows, or that a claim names. */
function readied(document, claims = []) {
  const targets = new Set([...document.settings.targets, ...claims.flatMap(({ target }) => target ?? [])]);
  return { source: programOf(document, [...targets]), settings: document.settings };
}

/** It compiles on each of its targets, and names only passes, options and stages that exist. */
function expectSound(document, claims = []) {
  const attempt = readied(document, claims);
  const evidence = new Evidence(attempt);
  const { targets, settings, ignored } = resolveSettings(document.settings, evidence.outline.defaultTarget);
  expect(ignored).toEqual([]);
  for (const target of targets) {
    const { ir = attempt.source, diagnostics: clangs = [] } = attempt.source.byTarget?.[target] ?? {};
    const diagnostics = clangs.concat(compile(ir, { ...settings, target }).diagnostics);
    expect(diagnostics.filter(({ message }) => !/'optnone'|wrong on purpose/.test(message))).toEqual([]);
  }
  const { stage } = document.selection;
  if (stage) expect(evidence.session.trace(evidence.name, settings).stages.map(({ name }) => name)).toContain(stage);
  return evidence;
}

describe.each(course)('the lesson $title', (lesson) => {
  test.each(lesson.steps)('tells the truth in "$title"', ({ document, claims }) => {
    const evidence = expectSound(document, claims);
    expect(claims).not.toEqual([]);
    for (const claim of claims)
      expect.soft(evidence.holds(claim), `${JSON.stringify(claim)} in\n${evidence.textFor(claim)}`).toBe(true);
  });

  test('has an exercise that starts unsolved, and a solution that solves it', () => {
    const { document, solution, goals, hints } = lesson.exercise;
    expectSound(document);
    const exercise = { document: readied(document, goals), goals };
    const atFirst = checkExercise(exercise, exercise.document);
    expect(atFirst.at(-1)).toMatchObject({ isMet: true });
    expect(atFirst.some(({ isMet }) => !isMet)).toBe(true);
    expect(checkExercise(exercise, readied(solution, goals)).filter(({ isMet }) => !isMet)).toEqual([]);
    expect(auditExercise(goals, exercise.document, undefined)).toEqual([]);
    expect(hints.length).toBeGreaterThan(1);
  });

  test('survives being written to a file', () => {
    expect(JSON.stringify(readLesson(writeLesson(lesson)))).toBe(JSON.stringify(lesson));
  });
});

const lessonCalled = (id) => course.find((lesson) => lesson.id === id);

test('links and progress of format 1 still lead to the same steps and exercises', () => {
  const steps = { lanes: 5, dependences: 5, reductions: 5, idioms: 5, predicates: 4, masks: 3, shuffles: 4 };
  Object.assign(steps, { 'scalar-loops': 5, 'operand-trees': 4, swaps: 5, 'code-generation': 5 });
  for (const [id, count] of Object.entries(steps)) expect(lessonCalled(id).steps, id).toHaveLength(count);
});

test('exercises are in C, unless IR is their point', () => {
  const inIr = course.filter(({ exercise }) => exercise.document.settings.language !== 'c');
  expect(inIr.map(({ id }) => id)).toEqual(['reading-ir', 'scalar-loops', 'masks']);
});

test("the teacher's notes plan every lesson, in order", () => {
  const rows = readFileSync('docs/teaching.md', 'utf8').matchAll(/^\| [\d:]+ +\| (\d+\. .*?) +\|/gm);
  expect([...rows].map(([, name]) => name)).toEqual(course.map(({ title }, index) => `${index + 1}. ${title}`));
});

test.each([
  ['A proof with a bound', 'bounded'],
  ['A proof for all inputs', 'proved'],
  ['Nearly the same', 'proved', ['x, _mm_setzero_ps()', '_mm_setzero_ps(), x']],
])(
  'the solver gives the verdict that "%s" promises',
  async (title, verdict, [from, to] = ['', '']) => {
    const { document } = lessonCalled('intrinsics').steps.find((step) => step.title === title);
    const { session, settings } = new Evidence(readied({ ...document, source: document.source.replace(from, to) }));
    const pair = new Pair(...session.module.definitions().slice(0, 2), session.plan(settings).target);
    expect(await comparePair(pair, proving)).toMatchObject({ verdict });
  },
  60_000,
);

describe('a goal of speed', () => {
  const { document, solution, goals } = lessonCalled('limits').exercise;
  const speedOf = (attempt) => checkExercise({ document: readied(document), goals }, readied(attempt, goals))[1];

  test('says how far off an attempt is', () => {
    expect(speedOf(document)).toMatchObject({ isMet: false, detail: expect.stringMatching(/takes [\d.]+ cycles/) });
  });

  test('is not met by a fast loop beside a slow one', () => {
    const slow = 'for (long i = 0; i < n; i++) sum = (sum + 255 * a[i]) % 255;\n  return';
    expect(speedOf({ ...solution, source: solution.source.replace('return', slow) }).isMet).toBe(false);
  });
});

test.each([
  ['intrinsics', 'without its tail', (source) => source.replace(/for \(; i < n; i\+\+\)\n.*/, '')],
  ['intrinsics', 'that wraps', (source) => source.replace('adds_epu8', 'add_epi8')],
  ['searches', 'that is off by one', (source) => source.replace('< need', '<= need')],
  ['limits', 'in too few bits', (source) => source.replace('unsigned long sum', 'u8 sum')],
])('an answer to "%s" %s is fast, and refused', (id, _, spoil) => {
  const { document, solution, goals } = lessonCalled(id).exercise;
  const attempt = readied({ ...solution, source: spoil(solution.source) }, goals);
  const results = checkExercise({ document: readied(document, goals), goals }, attempt);
  expect(results.filter(({ isMet }) => !isMet)).toMatchObject([{ says: 'The function computes what it did' }]);
});

describe('an exercise is not solved', () => {
  const { exercise } = lessonCalled('reading-ir');
  const lastGoal = (attempt) => checkExercise(exercise, { ...exercise.solution, ...attempt }).at(-1);

  test('by changing the result', () => {
    expect(lastGoal({ source: exercise.solution.source.replace('add i32', 'sub i32') }).isMet).toBe(false);
  });

  test('by forcing wrong code', () => {
    const settings = { ...exercise.solution.settings, options: { 'vectorize.ignore-overlap': true } };
    expect(lastGoal({ settings })).toMatchObject({
      isMet: false,
      detail: expect.stringContaining('forces wrong code'),
    });
  });

  test('by a source that does not compile', () => {
    expect(lastGoal({ source: 'define void @add( {' })).toMatchObject({
      isMet: false,
      says: 'The source compiles',
    });
  });
});

describe("a teacher's claim", () => {
  const evidence = new Evidence(createDocument({ source: 'define i32 @f(i32 %x) {\n  ret i32 %x\n}\n' }));

  test('may be pasted with the spacing of the output', () => {
    expect(evidence.holds({ in: 'ir', text: '  ret\ti32 %x' })).toBe(true);
  });

  test('does not hold if it names a target or a pass that does not exist', () => {
    expect(evidence.holds({ in: 'ir', text: 'mul', atMost: 0, target: 'neon' })).toBe(false);
    expect(evidence.holds({ in: 'ir', text: 'mul', atMost: 0, without: ['vectorise'] })).toBe(false);
  });
});

test.each([
  [[{ in: 'asm', text: 'add', target: 'neon' }], /neon/],
  [[{ in: 'assembly', text: 'add' }], /no output called "assembly"/],
  [[{ in: 'ir', text: 'add', atLeast: 2, atMost: 1 }], /more often than it may/],
  [
    [
      { in: 'ir', text: 'fadd' },
      { in: 'ir', text: 'add', atMost: 0 },
    ],
    /more often than it may/,
  ],
  [[{ in: 'ir', text: 'ret' }], /solved from the start/],
  [[{ in: 'ir', text: 'sdiv' }], /solution misses the goal "ir: sdiv"/],
])('the goals %j are reported to their author', (goals, fault) => {
  const { document, solution } = lessonCalled('reading-ir').exercise;
  expect(auditExercise(goals, document, solution).join()).toMatch(fault);
});

test('a bad lesson file is refused with its cause', () => {
  expect(() => readLesson('{')).toThrow(/not JSON/);
  expect(() => readLesson('{}')).toThrow(/not a lesson/);
  expect(() => readLesson('{"lanewiseLesson": 2}')).toThrow(/format 2/);
  expect(() => readLesson('{"lanewiseLesson": 1, "id": "a", "title": "A", "steps": [{"title": "One"}]}')).toThrow(
    /"steps.0.text"/,
  );
});

test('there are at least 30 examples, with distinct ids and each group together', () => {
  expect(new Set(examples.map(({ id }) => id)).size).toBe(examples.length);
  expect(examples.length).toBeGreaterThanOrEqual(30);
  const groups = examples.map(({ group }) => group).filter((group, index, all) => group !== all[index - 1]);
  expect(groups).toEqual([...new Set(groups)]);
});

test.each(examples)('the example $id compiles, and has its C', ({ document, c, shows }) => {
  const evidence = expectSound(createDocument(document));
  if (shows) expect(evidence.textFor({ in: 'remarks' })).toContain(shows);
  expect(c).not.toBe('');
});
