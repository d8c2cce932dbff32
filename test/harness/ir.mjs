// Just enough reading of LLVM IR, as LLVM itself prints it, to find the loops of each function.

/** @typedef {{ label: string, instructions: string[] }} Block */

/**
 * The basic blocks of every function defined in a module.
 * @returns {Map<string, Block[]>}
 */
export function parseFunctions(/** @type {string} */ ir) {
  const functions = new Map();
  for (const [, name, body] of ir.matchAll(/^define [^@]*@"?((?<=")[^"]+|[^"(]+)"?\(.*\{\n([\s\S]*?)^\}/gm)) {
    /** @type {Block[]} */
    const blocks = [{ label: '', instructions: [] }];
    // The cases of a switch are printed on lines of their own.
    for (const line of body.replace(/\[\n[\s\S]*?\n {2}\]/g, (cases) => cases.replaceAll('\n', ' ')).split('\n')) {
      const label = /^("[^"]*"|[^\s:]+):/.exec(line)?.[1];
      if (label) blocks.push({ label, instructions: [] });
      else if (line.trim()) blocks[blocks.length - 1].instructions.push(line.trim());
    }
    functions.set(name, blocks);
  }
  return functions;
}

/** The blocks that can reach themselves. */
export function loopBlocks(/** @type {Block[]} */ blocks) {
  const successors = new Map(
    blocks.map(({ label, instructions }) => [
      label,
      [...(instructions.at(-1) ?? '').matchAll(/label %("[^"]*"|[-\w$.]+)/g)].map((match) => match[1]),
    ]),
  );
  return blocks.filter(({ label }) => {
    const reached = new Set(successors.get(label));
    for (const next of reached) for (const successor of successors.get(next) ?? []) reached.add(successor);
    return reached.has(label);
  });
}
