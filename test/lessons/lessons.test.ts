import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { createDocument } from '../../src/document/document';
import { course } from '../../src/lessons/course';
import { examples } from '../../src/lessons/examples';
import { examplesInC } from '../../src/lessons/examples/in-c';
import { readLesson, writeLesson } from '../../src/lessons/lesson';
import { auditExercise } from '../../src/worker/audit-lesson';
import { checkExercise, Evidence } from '../../src/worker/claims';
import { resolveSettings } from '../../src/worker/resolve-settings';

/** It compiles on each of its targets, and names only passes, options and stages that exist. */
function expectSound(document) {
  const evidence = new Evidence(document);
  const { targets, settings, ignored } = resolveSettings(document.settings, evidence.outline.defaultTarget);
  expect(ignored).toEqual([]);
  for (const target of targets) {
    const { diagnostics } = compile(document.source, { ...settings, target });
    expect(diagnostics.filter(({ message }) => !/'optnone'|wrong on purpose/.test(message))).toEqual([]);
  }
  const { stage } = document.selection;
  if (stage) expect(evidence.session.trace(evidence.name, settings).stages.map(({ name }) => name)).toContain(stage);
  return evidence;
}

describe.each(course)('the lesson $title', (lesson) => {
  test.each(lesson.steps)('tells the truth in "$title"', ({ document, claims }) => {
    const evidence = expectSound(document);
    expect(claims).not.toEqual([]);
    for (const claim of claims)
      expect.soft(evidence.holds(claim), `${JSON.stringify(claim)} in\n${evidence.textFor(claim)}`).toBe(true);
  });

  test('has an exercise that starts unsolved, and a solution that solves it', () => {
    const { exercise } = lesson;
    expectSound(exercise.document);
    const atFirst = checkExercise(exercise, exercise.document);
    expect(atFirst.at(-1)).toMatchObject({ isMet: true });
    expect(atFirst.some(({ isMet }) => !isMet)).toBe(true);
    expect(checkExercise(exercise, exercise.solution).filter(({ isMet }) => !isMet)).toEqual([]);
    expect(auditExercise(exercise.goals, exercise.document, undefined)).toEqual([]);
    expect(exercise.hints.length).toBeGreaterThan(1);
  });

  test('survives being written to a file', () => {
    expect(JSON.stringify(readLesson(writeLesson(lesson)))).toBe(JSON.stringify(lesson));
  });
});

describe('an exercise is not solved', () => {
  const { exercise } = course[0];
  const lastGoal = (attempt) => checkExercise(exercise, { ...exercise.solution, ...attempt }).at(-1);

  test('by changing the result', () => {
    expect(lastGoal({ source: exercise.solution.source.replace('add i32 %x, %x', 'add i32 %x, 1') }).isMet).toBe(false);
  });

  test('by forcing wrong code', () => {
    const settings = { ...exercise.solution.settings, options: { 'vectorize.ignore-overlap': true } };
    expect(lastGoal({ settings })).toMatchObject({
      isMet: false,
      detail: expect.stringContaining('forces wrong code'),
    });
  });

  test('by a source that does not compile', () => {
    expect(lastGoal({ source: 'define void @double_all( {' })).toMatchObject({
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
  const { document, solution } = course[0].exercise;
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

test.each(examples.filter((each) => !examplesInC.includes(each)))(
  'the example $id compiles, and has its C',
  ({ document, c }) => {
    expectSound(createDocument(document));
    expect(c).not.toBe('');
  },
);
