import type { DocumentSettings } from '../../../document/document';
import type { Catalogue, CataloguePass, Compilation, StageSummary } from '../../../worker/protocol';
import { isPassOn, passOrder } from '../../state/pipeline';

/** A line of the pass list. It follows the document at once, and gets its stage when the compiler answers. */
export interface PassRow {
  readonly key: string;
  readonly name: string;
  readonly form: 'ir' | 'machine';
  /** For an optional pass. */
  readonly pass?: CataloguePass;
  /** For a pass that can be moved, its index in `passOrder`. */
  readonly place?: number;
  readonly isOn: boolean;
  /** Absent if the pipeline did not get this far. */
  readonly stage?: StageSummary;
}

export function passRows(
  { catalogue, stages, settings: { target } }: Compilation,
  settings: DocumentSettings,
): PassRow[] {
  const passNamed = (name: string) => catalogue.passes.find((pass) => pass.name === name);
  const rowOf = (key: string, name: string, form: PassRow['form'], place?: number): PassRow => {
    const pass = passNamed(name);
    const stage = stages.find((each) => each.key === key);
    return { key, name, form, pass, place, isOn: !pass || isPassOn(settings, name), stage };
  };
  const order = passOrder(settings, catalogue);
  const movable = stageKeys(order).flatMap((key, place) =>
    passNamed(order[place])?.form === 'ir' ? [rowOf(key, order[place], 'ir', place)] : [],
  );
  const fixed = stages
    .filter(({ name, provider }) => !provider && name !== 'input' && passNamed(name)?.form !== 'ir')
    .map(({ key, name, form }) => rowOf(key, name, form));
  const unreached = catalogue.passes
    .filter(
      ({ name, form, targets }) =>
        form === 'machine' && targets?.includes(target) && !fixed.some((row) => row.name === name),
    )
    .map(({ name }) => rowOf(name, name, 'machine'));
  const earlier = stages
    .filter(({ provider }) => provider)
    .map((stage): PassRow => ({ key: stage.key, name: stage.name, form: stage.form, isOn: true, stage }));
  return [...earlier, rowOf('input', 'input', 'ir'), ...movable, ...fixed, ...unreached];
}

/** The keys that a trace will give these passes: `dce`, `dce#2`. */
function stageKeys(names: readonly string[]): string[] {
  const runs = new Map<string, number>();
  return names.map((name) => {
    const run = (runs.get(name) ?? 0) + 1;
    runs.set(name, run);
    return run === 1 ? name : `${name}#${run}`;
  });
}

/** The reasons for the default order that this one goes against. */
export function brokenReasons(rows: readonly PassRow[], catalogue: Catalogue): Catalogue['orderingReasons'] {
  const running = rows.filter(({ isOn }) => isOn).map(({ name }) => name);
  return catalogue.orderingReasons.filter(
    ({ first, later }) => running.includes(later) && running.indexOf(first) > running.lastIndexOf(later),
  );
}
