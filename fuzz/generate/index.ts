/** Makes the program of a seed. Each is of one kind, which decides its types and its mix of statements. */
import { Random } from '../../test/support/random';
import type { Program } from '../program';
import { commonOperations, rareOperations } from './arithmetic';
import { callGridKernel } from './grids';
import { inductionLoop } from './inductions';
import { callKernel } from './kernels';
import { laneOperations } from './lanes';
import { bufferParameters, keep, loadInput, memoryOperations, unknown } from './memory';
import { writePacks } from './packs';
import { type Mix, Statements } from './statements';
import { elementOf, i1, i32, i64, machineScalars, maskFor, type Type, typeOf, withLanes } from './types';
import { Unit, Writer } from './writer';

interface Kind {
  readonly weight: number;
  types(random: Random): Type[];
  readonly mix?: Partial<Mix>;
  write?(w: Writer, statements: Statements): void;
}

const usualMix: Mix = { stores: 12, branches: 8, loops: 5, calls: 3, width: 3 };
const oddWidths = [2, 3, 7, 9, 17, 24, 31, 33, 48, 63, 65, 96, 127, 128, 128, 128, 129, 200];

const some = (random: Random, low: number, high: number, make: () => Type): Type[] =>
  Array.from({ length: random.int(low, high) }, make);
const scalars = (random: Random): Type[] => some(random, 2, 4, () => random.pick([...machineScalars, i32, i64, i1]));
const filling = (bits: number, element: Type): Type => withLanes(element, bits / element.bits);

/** Vectors of one or two lane counts, with a mask and a scalar to go with them. */
function vectors(random: Random, counts: readonly number[], elements: readonly Type[]): Type[] {
  const lanes = [random.pick(counts), random.pick(counts)];
  const made = some(random, 2, 3, () => withLanes(random.pick(elements), lanes[random.chance(0.75) ? 0 : 1]));
  return [...made, ...made, maskFor(made[0]), elementOf(random.pick(made))];
}

function mixed(random: Random): Type[] {
  const vector = (): Type => filling(random.pick([64, 128, 128, 256]), random.pick(machineScalars));
  return [
    ...scalars(random),
    ...some(random, 0, 2, vector),
    ...some(random, 0, 1, () => typeOf(random.pick(oddWidths))),
  ];
}

/** More values than any target has registers stay live across everything else. */
function underPressure(w: Writer, statements: Statements): void {
  const live = Array.from({ length: w.random.int(16, 44) }, () => loadInput(w, w.random.pick(w.style.types)));
  statements.block(14);
  for (const value of w.random.shuffled(live)) keep(w, value);
}

export const kinds: Readonly<Record<string, Kind>> = {
  scalars: { weight: 10, types: scalars },
  widths: {
    weight: 8,
    types: (random) => [...some(random, 1, 3, () => typeOf(random.pick(oddWidths))), random.pick(machineScalars)],
  },
  vectors: { weight: 16, types: (random) => vectors(random, [2, 4, 4, 8, 8, 16, 32], machineScalars) },
  'odd-vectors': {
    weight: 7,
    types: (random) =>
      vectors(
        random,
        [1, 2, 3, 3, 5, 6, 7, 9, 12],
        [...machineScalars, ...machineScalars, ...[4, 7, 24, 33, 128].map((bits) => typeOf(bits))],
      ),
  },
  webs: {
    weight: 10,
    types: (random) =>
      some(random, 1, 3, () => filling(128, random.pick(machineScalars))).flatMap((type) => [
        type,
        type,
        type,
        type,
        elementOf(type),
      ]),
    mix: { stores: 30, branches: 12, loops: 12, calls: 5 },
  },
  calls: { weight: 5, types: mixed, mix: { calls: 40 } },
  pressure: {
    weight: 4,
    types: (random) =>
      random.chance(0.5) ? mixed(random) : [random.pick([i64, i32, filling(128, random.pick(machineScalars))])],
    mix: { loops: 15, calls: 10, width: 20 },
    write: underPressure,
  },
  packs: { weight: 14, types: (random) => [random.pick(machineScalars), i32], write: writePacks },
  loops: { weight: 30, types: scalars, write: (w) => callKernel(w, false) },
  nests: { weight: 10, types: scalars, write: (w) => callKernel(w, true) },
  grids: { weight: 12, types: scalars, write: callGridKernel },
};

export function generate(seed: number, kindNames: readonly string[] = Object.keys(kinds)): Program {
  const random = new Random(seed);
  const kind = random.weighted(kindNames.map((name) => [kinds[name].weight, kinds[name]] as const));
  const unit = new Unit(random);
  const w = new Writer(unit, {
    types: kind.types(random),
    operations: [...commonOperations, ...rareOperations, ...laneOperations, ...memoryOperations, [5, inductionLoop]],
    input: loadInput,
    unknown,
    isUnoptimised: random.chance(0.2),
  });
  w.values.push({ type: i32, name: '%n' }, { type: i64, name: '%x' });
  const statements = new Statements(w, { ...usualMix, ...kind.mix });
  if (kind.write) kind.write(w, statements);
  else statements.block(random.int(4, 20));
  w.line('ret void');
  w.finish(`void @self(${bufferParameters.join(', ')}, i32 %n, i64 %x)`);
  return { parts: unit.parts, declarations: [...unit.declarations] };
}
