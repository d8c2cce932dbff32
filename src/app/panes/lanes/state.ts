/** What the pane keeps in the document, so that a link opens the same run at the same step. */
import * as z from 'zod/mini';
import { useDocument } from '../../state/document';
import { setPaneState, usePaneState } from '../../state/pane-state';
import { keepDocument } from '../../storage/autosave';
import { againstSchema } from './against';

export const elements = ['auto', 'i8', 'i16', 'i32', 'i64', 'float', 'double'] as const;
export const formats = ['auto', 'signed', 'unsigned', 'hex'] as const;
export const styles = ['ordered', 'small', 'random', 'extreme'] as const;
export const MAX_COUNT = 4096;

const row = { name: z.string(), type: z.string(), lanes: z.readonly(z.array(z.string())) };

const inputsSchema = z.object({
  args: z.readonly(z.array(z.object(row))),
  buffers: z.readonly(z.array(z.object({ ...row, misalignment: z.optional(z.int()) }))),
  globals: z.optional(z.readonly(z.array(z.object(row)))),
  vscale: z.int(),
  style: z.enum(styles),
  seed: z.int(),
  inventsVariables: z.boolean(),
});

const fillingSchema = z.object({
  count: z._default(z.int().check(z.gte(0), z.lte(MAX_COUNT)), 35),
  style: z._default(z.enum(styles), 'ordered'),
  vscale: z._default(z.int(), 1),
});

const placeSchema = z.object({ line: z.int(), visit: z.int() });

const runSchema = z.object({
  function: z.string(),
  step: z._default(z.union([z.int(), z.enum(['first-vector', 'difference']), placeSchema]), 'first-vector'),
  /** The user's own. Without them, they are made up. */
  inputs: z.optional(inputsSchema),
  /** The check's, which stand in for `inputs` until they are put away. */
  counterexample: z.optional(inputsSchema),
  /** What the counterexample sets the function against, if not itself as it was written. */
  against: z.optional(againstSchema),
});

const stateSchema = z.object({
  stage: z.optional(z.string()),
  tab: z._default(z.enum(['run', 'inputs', 'counts']), 'run'),
  element: z._default(z.enum(elements), 'auto'),
  format: z._default(z.enum(formats), 'auto'),
  filling: z.prefault(fillingSchema, {}),
  /** The pass that the counts are compared without. */
  without: z.optional(z.string()),
  /** One for each function that has been run. */
  runs: z._default(z.array(runSchema), []),
});

export type LanesState = z.output<typeof stateSchema>;
export type RunState = z.output<typeof runSchema>;

const initial = stateSchema.parse({});
const stateNow = (): LanesState => stateSchema.safeParse(useDocument.getState().panes.lanes).data ?? initial;

export function useLanesState(): LanesState {
  return usePaneState('lanes', stateSchema, initial)[0];
}

export function runOf({ runs }: LanesState, name: string): RunState {
  return runs.find((run) => run.function === name) ?? { function: name, step: 'first-vector' };
}

export function changeLanes(change: Partial<LanesState>): void {
  setPaneState('lanes', { ...stateNow(), ...change });
}

export function changeRun(name: string, change: Partial<RunState>): void {
  const state = stateNow();
  const run = { ...runOf(state, name), ...('counterexample' in change && { against: undefined }), ...change };
  changeLanes({ runs: state.runs.filter((each) => each.function !== name).concat(run) });
  // Typed inputs are work, even on an example that has not been edited.
  if (change.inputs) keepDocument();
}
