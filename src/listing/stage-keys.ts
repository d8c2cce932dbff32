/** Tells apart the runs of a pass that is listed more than once: `dce`, `dce#2`. */
export function stageKeys(names: readonly string[]): string[] {
  const runs = new Map<string, number>();
  return names.map((name) => {
    const run = (runs.get(name) ?? 0) + 1;
    runs.set(name, run);
    return run === 1 ? name : `${name}#${run}`;
  });
}
