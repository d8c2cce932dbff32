import { LOOP_VECTORISERS } from '../../../compiler/pipeline/results';
import type { DocumentSettings } from '../../../document/document';
import type { Catalogue } from '../../../worker/protocol';
import { changeSettings } from '../../state/document';
import { isPassOn } from '../../state/pipeline';

export interface Preset {
  readonly name: string;
  keeps(pass: string): boolean;
}

const cleanUp = new Set([
  'inline',
  'mem2reg',
  'early-cse',
  'simplify',
  'simplify-cfg',
  'resimplify',
  'cse',
  'dce',
  'clean-up',
]);
const vectorising = new Set([...LOOP_VECTORISERS, 'slp', 'loop-distribute', 'forward-optree']);
const copying = new Set([
  'loop-unroll',
  'early-unroll',
  'unroll-and-jam',
  'split-borders',
  'loop-peel',
  'loop-unswitch',
  'inline',
  'early-arrays',
  'promote-arrays',
]);

export const presets: readonly Preset[] = [
  { name: 'All passes', keeps: () => true },
  { name: 'No vectorising', keeps: (pass) => !vectorising.has(pass) },
  { name: 'No unrolling or inlining', keeps: (pass) => !copying.has(pass) },
  { name: 'Clean-up only', keeps: (pass) => cleanUp.has(pass) },
  { name: 'No passes', keeps: () => false },
];

/** Restores the default order, and leaves the options as they are. */
export function applyPreset({ keeps }: Preset, { passes }: Catalogue): void {
  changeSettings({ passes: undefined, disabled: passes.map(({ name }) => name).filter((name) => !keeps(name)) });
}

export function presetOf(settings: DocumentSettings, { passes }: Catalogue): Preset | undefined {
  if (settings.passes?.length) return undefined;
  return presets.find(({ keeps }) => passes.every(({ name }) => keeps(name) === isPassOn(settings, name)));
}
