/** One line of the report: our figure, the peer's where there is one, and whether the target holds. */
export interface Row {
  readonly work: string;
  readonly ours: string;
  readonly peer?: string;
  readonly target?: string;
  readonly holds?: boolean;
}

export const milliseconds = (time: number): string => `${time < 100 ? time.toFixed(1) : Math.round(time)} ms`;

export function timeRow(work: string, ours: number, peer: number, limit?: number): Row {
  return {
    work,
    ours: `${milliseconds(ours)} (${(ours / peer).toFixed(2)})`,
    peer: milliseconds(peer),
    ...(limit !== undefined && { target: `${limit} of the peer`, holds: ours <= limit * peer }),
  };
}

/** A time as a share of the peer's. */
export function ratioRow(work: string, ratio: number, limit: number): Row {
  return { work, ours: ratio.toFixed(2), peer: '1', target: `${limit}`, holds: ratio <= limit };
}

export function printRow({ work, ours, peer = '', target = '', holds }: Row): string {
  return `| ${work} | ${ours} | ${peer} | ${target} | ${holds === undefined ? '' : holds ? 'yes' : '**no**'} |`;
}
