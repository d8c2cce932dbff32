/** Runs and links know an object by its name in the IR. The pane shows, and takes, the name that the source gave it. */
import type { RunView, SourceNames, Strip } from '../../../worker/run/protocol';

const IR_NAME = /[%@](?:"[^"]*"|[\w$]+(?:\.[\w$]+)*)/g;

/** For a name, a pointer such as `&%a+16`, or a sentence. */
export function inSourceNames(text: string, names: SourceNames): string {
  return text.replace(IR_NAME, (name) => names.get(name) ?? name);
}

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
