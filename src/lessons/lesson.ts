/** A lesson is data. The built-in ones and a teacher's own file have this same form. */
import * as z from 'zod/mini';
import { documentSchema } from '../document/document';
import { DocumentError, parseJson } from '../document/workspace';

const LESSON_VERSION = 1;
const MAX_LESSON_BYTES = 2 ** 20;

const count = z.int().check(z.nonnegative());

const anyClaim = {
  /** These make it about another target than the focus, or about the result with more passes off. */
  target: z.optional(z.string()),
  without: z.optional(z.array(z.string())),
  /** How a goal is put to the student. */
  says: z.optional(z.string()),
};

const textClaimSchema = z.object({
  /** `ir`, `asm`, `remarks`, `counters`, `predicates`, `check`, `cycles`, `compare`, or `stage:NAME`. */
  in: z.string(),
  text: z.string().check(z.minLength(1)),
  atLeast: z.optional(count),
  /** With this alone, the text need not appear at all. */
  atMost: z.optional(count),
  ...anyClaim,
});

/** The most that the slowest inner loop may take, on the target's default CPU. */
const speedClaimSchema = z.object({ cyclesPerElement: z.number().check(z.positive()), ...anyClaim });

/** Something that can be seen in the output. Tests hold each step to its claims, and an exercise's goals are claims. */
const claimSchema = z.union([textClaimSchema, speedClaimSchema]);

const pageSchema = {
  title: z.string(),
  /** Plain text. A blank line starts a paragraph, and `backticks` mark code. */
  text: z.string(),
  document: documentSchema,
};

const stepSchema = z.object({ ...pageSchema, claims: z._default(z.array(claimSchema), []) });

const exerciseSchema = z.object({
  ...pageSchema,
  /** Besides these, the function must still compute what it did, and no option may force wrong code. */
  goals: z.array(claimSchema).check(z.minLength(1)),
  hints: z._default(z.array(z.string()), []),
  solution: z.optional(documentSchema),
});

export const lessonSchema = z.object({
  /** Progress is kept under it. */
  id: z.string(),
  title: z.string(),
  summary: z._default(z.string(), ''),
  steps: z.array(stepSchema).check(z.minLength(1)),
  exercise: z.optional(exerciseSchema),
});

export type TextClaim = z.output<typeof textClaimSchema>;
export type Claim = z.output<typeof claimSchema>;
export type Lesson = z.output<typeof lessonSchema>;
export type LessonDraft = z.input<typeof lessonSchema>;
export type Exercise = z.output<typeof exerciseSchema>;

export function writeLesson(lesson: Lesson): string {
  return JSON.stringify({ lanewiseLesson: LESSON_VERSION, ...lesson }, null, 2);
}

/** Throws a `DocumentError`. */
export function readLesson(text: string): Lesson {
  if (new Blob([text]).size > MAX_LESSON_BYTES) throw new DocumentError('It is past the limit of 1 MB for a lesson.');
  const json = parseJson(text, 'file');
  const version = z.object({ lanewiseLesson: z.int() }).safeParse(json).data?.lanewiseLesson;
  if (version === undefined)
    throw new DocumentError('It is not a lesson: it has no number in a "lanewiseLesson" field.');
  if (version > LESSON_VERSION)
    throw new DocumentError(`It is in lesson format ${version}, and this Lanewise reads format ${LESSON_VERSION}.`);
  const parsed = lessonSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new DocumentError(`Its field "${parsed.error.issues[0].path.join('.')}" is missing or has the wrong type.`);
}
