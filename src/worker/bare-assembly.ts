/** Directives that the code cannot do without: its data, the symbols that stand for others, and its syntax. */
const NEEDED = /^\.(?:byte|short|long|quad|zero|ascii|asciz|set|comm|intel_syntax)$/;

/** A module's assembly with just its labels, instructions and data. It assembles, but is not fit to link. */
export function bareAssembly(text: string): string {
  const isKept = (line: string) => {
    const directive = /^\s+(\.\w+)(?:\s|$)/.exec(line)?.[1];
    return directive === undefined || NEEDED.test(directive);
  };
  return `${text
    .split('\n')
    .filter(isKept)
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()}\n`;
}
