/** Changes to what is compiled: the passes and their order, the targets, the baseline, and suggested edits. */

import type { DocumentSettings, LanewiseDocument } from '../../document/document';
import type { Catalogue, Fix } from '../../worker/protocol';
import { showPane, showPerspective } from '../layout/panes';
import { PIPELINE, perspectiveOf } from '../layout/perspectives';
import { changeSettings, setOption, setSource, useDocument, useOpening } from './document';
import { dismiss, notify } from './notices';
import { useResults } from './results';
import { withInsertions } from './source-text';

/** Every optional pass, on or off. One that the document leaves out stands after its default predecessor. */
export function passOrder({ passes }: DocumentSettings, catalogue: Catalogue): string[] {
  const defaults = catalogue.passes.map(({ name }) => name);
  if (!passes) return defaults;
  const order = passes.filter((name) => defaults.includes(name));
  defaults.forEach((name, index) => {
    if (!order.includes(name)) order.splice(order.indexOf(defaults[index - 1]) + 1, 0, name);
  });
  return order;
}

export function isPassOn({ passes, disabled }: DocumentSettings, name: string): boolean {
  return !disabled.includes(name) && (passes?.includes(name) ?? true);
}

/** Rewrites the settings as a whole order and the passes that are off, after `edit` has changed those. */
function editPasses(edit: (order: string[], off: Set<string>) => void): void {
  const catalogue = useResults.getState().shown?.compilation.catalogue;
  if (!catalogue) return;
  const { settings } = useDocument.getState();
  const order = passOrder(settings, catalogue);
  const off = new Set(order.filter((name) => !isPassOn(settings, name)));
  edit(order, off);
  const isDefaultOrder = String(order) === String(catalogue.passes.map(({ name }) => name));
  changeSettings({ passes: isDefaultOrder ? undefined : order, disabled: [...off] });
}

export function switchPass(name: string, on: boolean): void {
  editPasses((_, off) => (on ? off.delete(name) : off.add(name)));
}

/** Both are indices into `passOrder`. */
export function movePass(from: number, to: number): void {
  editPasses((order) => order.splice(to, 0, ...order.splice(from, 1)));
}

/** A perspective may add columns to a lone target, which only the compiler's answer names. */
function targetsOnScreen(document: LanewiseDocument, compiled: readonly string[] = []): readonly string[] {
  const { targets } = document.settings;
  return targets.length > (perspectiveOf(document).companions ? 1 : 0) ? targets : compiled;
}

function chosenTargets(): readonly string[] {
  return targetsOnScreen(useDocument.getState(), useResults.getState().shown?.compilation.targets);
}

/** Follows the document at once, without waiting for the compiler. */
export function useChosenTargets(): readonly string[] {
  const compiled = useResults(({ shown }) => shown?.compilation.targets) ?? noTargets;
  return useDocument((document) => targetsOnScreen(document, compiled));
}

const noTargets: readonly string[] = [];

/** With none, the source decides. One target alone has nothing to stand beside, so it leaves a view that compares. */
export function chooseTargets(targets: readonly string[], focus = useDocument.getState().settings.focus): void {
  if (targets.length === 1 && perspectiveOf(useDocument.getState()).companions) showPerspective(PIPELINE.id);
  useDocument.setState(({ settings, chosen }) => ({
    settings: { ...settings, targets: [...targets], focus },
    chosen: { ...chosen, targets: targets.length > 0 },
  }));
}

/** The last target stays. */
export function toggleTarget(target: string): void {
  const chosen = chosenTargets();
  const targets = chosen.includes(target) ? chosen.filter((each) => each !== target) : [...chosen, target];
  if (targets.length > 0) chooseTargets(targets);
}

/** Adds the target's column if need be. */
export function focusTarget(target: string): void {
  const chosen = chosenTargets();
  if (!chosen.includes(target)) chooseTargets([...chosen, target], target);
  else if (chosen.length > 1 && useDocument.getState().settings.focus !== target) changeSettings({ focus: target });
}

/** Pins the result on screen, and shows the comparison. */
export function pinBaseline(): void {
  const { source, settings } = useDocument.getState();
  useDocument.setState({ baseline: { source: useResults.getState().shown?.source ?? source, settings } });
  showPane('baseline');
}

/** Applies a remark's suggestion, and offers to undo it for as long as that would lose no later work. */
export function applyFix(fix: Fix): void {
  const before = useDocument.getState();
  const { source } = before;
  switch (fix.kind) {
    case 'edit':
      // Its places are in the text that was compiled.
      if (source !== useResults.getState().shown?.source) return;
      setSource(withInsertions(source, fix.insertions));
      break;
    case 'flags':
      changeSettings({ cflags: fix.flags });
      break;
    case 'target':
      focusTarget(fix.target);
      break;
    case 'enable-pass':
      switchPass(fix.pass, true);
      break;
    case 'option':
      setOption(fix.option, fix.value);
      break;
  }
  offerUndo(`Applied: ${fix.title}`, before);
}

let withdrawUndo = () => {};

/** Undoes only what changed since `before`, so the offer outlasts other changes, such as another pass or target. */
function offerUndo(text: string, before: LanewiseDocument): void {
  withdrawUndo();
  const after = useDocument.getState();
  const opening = useOpening.getState().count;
  const fields = (Object.keys({ ...before.settings, ...after.settings }) as (keyof DocumentSettings)[]).filter(
    (field) => JSON.stringify(before.settings[field]) !== JSON.stringify(after.settings[field]),
  );
  const isEdit = after.source !== before.source;
  const undo = () => {
    withdrawUndo();
    if (isEdit) setSource(before.source);
    else changeSettings(Object.fromEntries(fields.map((field) => [field, before.settings[field]])));
  };
  const stop = useDocument.subscribe(({ source, settings }) => {
    const isOvertaken = isEdit
      ? source !== after.source
      : fields.some((field) => settings[field] !== after.settings[field]);
    if (isOvertaken || opening !== useOpening.getState().count) withdrawUndo();
  });
  withdrawUndo = () => {
    stop();
    dismiss('fix');
  };
  notify({ id: 'fix', tone: 'info', text, actions: [{ label: 'Undo', run: undo }] });
}
