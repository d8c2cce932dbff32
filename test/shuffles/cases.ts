/** The shuffles that the test runs and the benchmark measures. */
import { maskOf } from '../../src/compiler/codegen/select/shuffle-masks';
import { MEMORY_PARAMETERS } from '../support/function-table';
import { Random } from '../support/random';

export interface Shuffle {
  readonly element: keyof typeof elementBytes;
  /** Of each source. */
  readonly lanes: number;
  readonly mask: readonly number[];
}

export const elementBytes = { i8: 1, i16: 2, i32: 4, i64: 8, float: 4, double: 8 };

export function everyWordShuffle(): Shuffle[] {
  return maskOf(4096, (code) => code).map((code) => ({
    element: 'i32',
    lanes: 4,
    mask: maskOf(4, (lane) => (code >> (3 * lane)) & 7),
  }));
}

/** Uniform masks almost never suit a native instruction, so most are shapes that programs use, some with a flaw. */
function randomMask(random: Random, lanes: number, length: number): number[] {
  const start = random.int(0, lanes - 1);
  const stride = random.int(2, 4);
  const group = random.pick([2, 4, 8]);
  const groups = maskOf(length, () => random.int(0, 2 * lanes - 1));
  const source = random.pick<(lane: number) => number>([
    () => random.int(0, 2 * lanes - 1),
    () => random.int(0, lanes - 1),
    () => start,
    (lane) => lane + start,
    (lane) => (lane + start) % lanes,
    (lane) => lane ^ (group - 1),
    (lane) => lanes - 1 - (lane % lanes),
    (lane) => lane * stride + (start % stride),
    (lane) => (lane >> 1) + (lane % 2) * lanes + (start % 2) * (lanes >> 1),
    (lane) => (lane & ~1) + (start % 2) + (lane % 2) * lanes,
    (lane) => lane + random.pick([0, lanes]),
    (lane) => groups[Math.floor(lane / group)] * group + (lane % group),
  ]);
  const mask = maskOf(length, (lane) => source(lane) % (2 * lanes));
  if (random.chance(0.2)) mask[random.int(0, length - 1)] = random.int(0, 2 * lanes - 1);
  return random.chance(0.2) ? mask.map((lane) => (random.chance(0.3) ? -1 : lane)) : mask;
}

/** `count` for each type of 128 bits, and as many again of other sizes for each element. */
export function sampledShuffles(count: number): Shuffle[] {
  const random = new Random(3);
  const elements = Object.entries(elementBytes) as [Shuffle['element'], number][];
  return elements.flatMap(([element, bytes]) =>
    maskOf(2 * count, (index) => index).map((index) => {
      const lanes = index < count ? 16 / bytes : random.pick([8 / bytes, 32 / bytes, 32 / bytes, 3, 6]);
      const length = index < count ? lanes : random.pick([lanes, lanes, lanes, 2 * lanes, Math.ceil(lanes / 2)]);
      return { element, lanes, mask: randomMask(random, lanes, length) };
    }),
  );
}

const sourceBytes = ({ element, lanes }: Shuffle): number => elementBytes[element] * lanes;

/** Every ABI passes 128 bits in one register. Other sizes come from memory, one source after the other. */
export const isInRegisters = (shuffle: Shuffle): boolean =>
  sourceBytes(shuffle) === 16 && shuffle.mask.length === shuffle.lanes;

export function spellShuffle({ element, lanes, mask }: Shuffle): string {
  const indices = mask.map((lane) => `i32 ${lane < 0 ? 'poison' : lane}`).join(', ');
  return `shufflevector <${lanes} x ${element}> %a, <${lanes} x ${element}> %b, <${mask.length} x i32> <${indices}>`;
}

function functionFor(shuffle: Shuffle, index: number): string {
  const { element, lanes, mask } = shuffle;
  const type = `<${lanes} x ${element}>`;
  if (isInRegisters(shuffle)) {
    return `define ${type} @f${index}(${type} %a, ${type} %b, ptr %in, ptr %out) {\n  %r = ${spellShuffle(shuffle)}\n  ret ${type} %r\n}`;
  }
  return `define <16 x i8> @f${index}(${MEMORY_PARAMETERS}) {
  %next = getelementptr i8, ptr %in, i64 ${sourceBytes(shuffle)}
  %a = load ${type}, ptr %in, align 1
  %b = load ${type}, ptr %next, align 1
  %r = ${spellShuffle(shuffle)}
  store <${mask.length} x ${element}> %r, ptr %out, align 1
  ret <16 x i8> poison
}`;
}

export const moduleFor = (shuffles: readonly Shuffle[]): string => shuffles.map(functionFor).join('\n');
