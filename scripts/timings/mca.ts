/** Asks llvm-mca what a processor's model says of many instructions, in one run. */
import { spawnSync } from 'node:child_process';
import type { Demand, Port } from '../../src/compiler/codegen/timing/processor';

export interface Figures {
  readonly opcode: string;
  readonly microOps: number;
  readonly latency: number;
  readonly lateLatency: number;
  readonly demands: readonly Demand[];
}

export interface Model {
  readonly width: number;
  readonly window: number;
  readonly ports: readonly Port[];
  readonly queues: readonly (readonly [ports: number, size: number])[];
  /** By line of assembly. A label, a directive or an instruction that the model lacks has none. */
  readonly figures: ReadonlyMap<string, Figures>;
  readonly unreadable: ReadonlySet<string>;
}

interface Resource {
  readonly ports: number;
  readonly isGroup: boolean;
}

export function runMca(flags: readonly string[], input: string): { stdout: string; stderr: string } {
  const { stdout, stderr, status, error } = spawnSync('llvm-mca-22', flags, {
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
  if (status !== 0) throw error ?? new Error(`llvm-mca-22 ${flags.join(' ')} failed:\n${stderr.slice(-2000)}`);
  return { stdout, stderr };
}

function readResources(listing: string): { ports: Port[]; resources: Map<string, Resource> } {
  const listed = [...listing.matchAll(/^\[\d+\] +- (\w+):(\d+) *(.*)$/gm)];
  const ports = listed.flatMap(([, name, count, members]) => (members ? [] : { name, count: Number(count) }));
  if (ports.length > 31) throw new Error('A set of ports must fit in 31 bits');
  const bitOf = (name: string) => 1 << ports.findIndex((port) => port.name === name.trim());
  const resources = listed.map(([, name, , members]): [string, Resource] => [
    name,
    { ports: (members || name).split(',').reduce((set, member) => set | bitOf(member), 0), isGroup: members !== '' },
  ]);
  return { ports, resources: new Map(resources) };
}

const sizeOf = ({ ports, isGroup }: Resource): number => ports.toString(2).replaceAll('0', '').length + Number(isGroup);

/** LLVM charges work to a resource and to every group that has it. This leaves each only what is its own. */
function readDemands(list: string, resources: ReadonlyMap<string, Resource>): Demand[] {
  const uses = [...list.matchAll(/(\w+)(?:\[(?:(\d+),)?(\d+)\])?/g)]
    .map(([, name, from = 0, to = 1]) => ({ ...(resources.get(name) as Resource), cycles: Number(to) - Number(from) }))
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  for (const [index, { ports, cycles }] of uses.entries()) {
    if (cycles <= 0) continue;
    for (const wider of uses.slice(index + 1)) if ((wider.ports & ports) === ports) wider.cycles -= cycles;
  }
  return uses.filter(({ cycles }) => cycles > 0).map(({ ports, cycles }) => ({ ports, cycles }));
}

const TABLE_LINE = /^ (\d+) +(\d+) +[\d.-]+ +[*U ]*?(\d+) +(.*?)\/\* line (\d+) \*\//gm;

export function askMca(flags: readonly string[], lines: readonly string[]): Model {
  // For RISC-V llvm-mca drops comments, so an instruction that does nothing carries each line's number.
  const isRiscv = flags[0].includes('riscv');
  const { stdout: listing, stderr } = runMca(
    [...flags, '-instruction-tables=full', '-resource-pressure=0', '-skip-unsupported-instructions=any'],
    lines.map((line, index) => (isRiscv ? `${line}; lui zero, ${index}\n` : `${line} /* line ${index} */\n`)).join(''),
  );
  const stdout = listing.replace(/\n.*lui\tzero, (\d+)/g, ' /* line $1 */');
  const { ports, resources } = readResources(stdout);
  const figures = new Map<string, Figures>();
  for (const [, microOps, latency, lateLatency, rest, index] of stdout.matchAll(TABLE_LINE)) {
    const words = rest.split(/\s+/);
    const list = resources.has(words[0].split(/[,[]/)[0]) ? (words.shift() as string) : '';
    figures.set(lines[Number(index)], {
      opcode: words[0],
      microOps: Number(microOps),
      latency: Number(latency),
      lateLatency: Number(lateLatency),
      demands: readDemands(list, resources),
    });
  }
  const unreadable = Array.from(stderr.matchAll(/^<stdin>:(\d+):\d+: error/gm), ([, line]) => lines[Number(line) - 1]);
  for (const line of unreadable) figures.delete(line);
  // Queues are listed only once one is used, so this runs one instruction of each kind.
  const kinds = new Map([...figures].map(([line, { demands }]) => [demands[0]?.ports, line]));
  const statistics = ['-retire-stats', '-scheduler-stats', '-iterations=1'];
  const summary = runMca([...flags, ...statistics], `${[...kinds.values()].join('\n')}\n`).stdout;
  const queues = [...summary.matchAll(/^(\w+) +\d+ +\d+ +(\d+)$/gm)].map(
    ([, name, size]) => [(resources.get(name) as Resource).ports, Number(size)] as const,
  );
  const figure = (name: string) => Number(new RegExp(`${name}: +(\\d+)`).exec(summary)?.[1]);
  return {
    width: figure('Dispatch Width'),
    window: figure('Total ROB Entries'),
    ports,
    queues,
    figures,
    unreadable: new Set(unreadable),
  };
}
