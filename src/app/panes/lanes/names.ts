/** The pane shows, and takes, the name that the source gave an object. */
import { inSourceNames } from '../../../compiler/exec/renaming';
import type { RunView, SourceNames, Strip } from '../../../worker/run/protocol';

export { inSourceNames };

/** A lane as it was typed, with the IR's name for what it points to. */
export function inIrNames(lane: string, names: SourceNames): string {
  return lane.replace(/(?<=^&)[^+-]+/, (typed) => [...names].find(([, name]) => name === typed)?.[0] ?? typed);
}

export function viewInSourceNames(view: RunView, names: SourceNames): RunView {
  const named = (text: string) => inSourceNames(text, names);
  // The virtual register `%0` is not the argument `%0`.
  const strip = (old: Strip): Strip => ({
    ...old,
    name: old.isMemory ? named(old.name) : old.name,
    cells: old.cells.map((cell) => ({
      ...cell,
      text: named(cell.text),
      expected: cell.expected && named(cell.expected),
    })),
  });
  const { current, registers, memory, ending } = view;
  return {
    ...view,
    current: { ...current, inputs: current.inputs.map(strip), outputs: current.outputs.map(strip) },
    registers: registers.map(strip),
    memory: memory.map(strip),
    ending: {
      ...ending,
      text: view.form === 'ir' || ending.kind === 'returned' ? named(ending.text) : ending.text,
      difference: ending.difference && named(ending.difference),
    },
  };
}
