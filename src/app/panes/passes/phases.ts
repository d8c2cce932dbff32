/** The pass list in phases, with the rows that matter in view and the rest folded away. */
import type { Catalogue } from '../../../worker/protocol';
import type { PassRow } from './rows';

/** Each phase, by its first pass in the default order. */
const phaseStarts: Readonly<Record<string, string>> = {
  'loop-rotate': 'Prepare loops',
  vectorize: 'Vectorise',
  'safepoint-removal': 'Finish',
};
const FIRST_PHASE = 'Simplify';
export const CODE_GENERATION = 'Generate code';

export interface Phase {
  /** Its title, with a number if moving a pass has split the phase. */
  readonly key: string;
  /** The input stands alone, without one, unless it follows another compiler's stages. */
  readonly title: string | undefined;
  readonly rows: readonly PassRow[];
}

export function phasesOf(rows: readonly PassRow[], { passes }: Catalogue): Phase[] {
  const titleOf = ({ name, pass, stage }: PassRow) => {
    if (stage?.provider) return `${stage.provider}: ${stage.form === 'ir' ? 'IR' : 'MIR'}`;
    if (name === 'input') return rows[0].stage?.provider && 'Lanewise';
    if (pass?.form !== 'ir') return CODE_GENERATION;
    const start = passes.slice(0, passes.indexOf(pass) + 1).findLast((each) => Object.hasOwn(phaseStarts, each.name));
    return start ? phaseStarts[start.name] : FIRST_PHASE;
  };
  const phases: (Phase & { rows: PassRow[] })[] = [];
  for (const row of rows) {
    const title = titleOf(row);
    if (phases.length === 0 || phases[phases.length - 1].title !== title) {
      phases.push({ key: `${title} ${phases.filter((phase) => phase.title === title).length}`, title, rows: [] });
    }
    phases[phases.length - 1].rows.push(row);
  }
  return phases;
}

const MAX_CHECKBOXES = 12;
/** It is news when one of these changes nothing. */
const ALWAYS_SHOWN = ['vectorize', 'swap-removal'];

/** The keys of the rows that show while their phase is folded. `hasOptions` says whether the user set any. */
export function notableRows(
  rows: readonly PassRow[],
  selected: string | undefined,
  hasOptions: (pass: string) => boolean,
): Set<string> {
  const urgency = ({ key, name, isOn, stage }: PassRow) => {
    if (key === selected || name === 'input' || stage?.status === 'failed' || ALWAYS_SHOWN.includes(name)) return 3;
    if (!isOn || hasOptions(name)) return 2;
    return stage?.status === 'changed' ? 1 : 0;
  };
  const size = ({ stage }: PassRow) => (stage ? stage.added + stage.removed : 0);
  const notable = rows.filter(urgency).sort((a, b) => urgency(b) - urgency(a) || size(b) - size(a));
  const switches = notable.filter(({ pass }) => pass).slice(0, MAX_CHECKBOXES);
  return new Set([...switches, ...notable.filter(({ pass }) => !pass)].map(({ key }) => key));
}
