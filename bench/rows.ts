/** One line of the report: our figure, the peer's where there is one, and whether the target holds. */
export interface Row {
  readonly work: string;
  readonly ours: string;
  readonly peer?: string;
  readonly target: string;
  readonly holds: boolean;
}

export const milliseconds = (time: number): string => `${time < 100 ? time.toFixed(1) : Math.round(time)} ms`;

export function timeRow(work: string, ours: number, peer: number, limit: number): Row {
  return {
    work,
    ours: `${milliseconds(ours)} (${(ours / peer).toFixed(2)})`,
    peer: milliseconds(peer),
    target: `${limit} of the peer`,
    holds: ours <= limit * peer,
  };
}

export function printRow({ work, ours, peer = '', target, holds }: Row): string {
  return `| ${work} | ${ours} | ${peer} | ${target} | ${holds ? 'yes' : '**no**'} |`;
}

/** In milliseconds. Other work on the machine only ever adds time, so the fastest run is the truest. */
export function fastest(runs: number, work: () => void): number {
  let best = Number.POSITIVE_INFINITY;
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}
