/**
 * One definition gives a vector instruction's SSE, 128-bit VEX and 256-bit VEX rows, each with its memory form:
 *
 *   paddd %xmm1, %xmm0        vpaddd %xmm2, %xmm1, %xmm0        vpaddd (%rdi), %ymm1, %ymm0
 *
 * Sources are named as Intel orders them: `a`, which SSE overwrites; `b`, which may be memory; a mask `c`; and an
 * immediate `i`. AT&T syntax writes them in reverse.
 */
import { joinLanes, splitLanes } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { type Cpu, def, immediate, type LaneBehaviour, type OperandSpec, use } from '../../../codegen/row';
import { XMM, XMM0, YMM } from '../registers';
import { type Family, family, type X86Definition } from './family';

export type Encoding = 'sse' | 'vex128' | 'vex256';
export type VectorFamily = Family<Encoding>;

export const encodings: readonly Encoding[] = ['sse', 'vex128', 'vex256'];
export const only128: readonly Encoding[] = ['sse', 'vex128'];
export const onlyVex: readonly Encoding[] = ['vex128', 'vex256'];
export const only256: readonly Encoding[] = ['vex256'];

export const laneWidths = [8, 16, 32, 64] as const;
export const laneLetters: Readonly<Record<number, string>> = { 8: 'b', 16: 'w', 32: 'd', 64: 'q' };

/** By the width of the lanes. Not every width need be there. */
export type ByWidth = Readonly<Record<number, VectorFamily>>;

export const bitsOf = (encoding: Encoding): number => (encoding === 'vex256' ? 256 : 128);
export const classFor = (encoding: Encoding): RegisterClass => (encoding === 'vex256' ? YMM : XMM);

/** What every row of an encoding has in common. */
export function encoded(encoding: Encoding, asm: string): Pick<X86Definition, 'asm' | 'level'> {
  return encoding === 'sse' ? { asm, level: 'v2' } : { asm: `v${asm}`, level: 'v3' };
}

/** `full` is as wide as the encoding. */
type Place = RegisterClass | 'full';

export type Inputs = Readonly<Record<string, bigint>>;
export type Compute = (inputs: Inputs, bits: number, cpu: Cpu) => bigint;

export interface VectorDefinition {
  /** Without the `v`. */
  readonly name: string;
  readonly doc: string;
  readonly d: Place;
  readonly a?: Place;
  readonly b?: Place;
  readonly c?: Place;
  /** Examples of the immediate. */
  readonly i?: readonly number[];
  readonly encodings?: readonly Encoding[];
  /** What the memory form reads, if not all of `b`. Zero if there is none. */
  readonly memoryBytes?: (bits: number) => number;
  readonly lanes: LaneBehaviour;
  readonly commutes?: boolean;
  readonly compute: Compute;
}

export const binary = { d: 'full', a: 'full', b: 'full' } as const;
export const unary = { d: 'full', b: 'full' } as const;
export const noMemoryForm = { memoryBytes: () => 0 };

function define(definition: VectorDefinition, encoding: Encoding): X86Definition {
  const isSse = encoding === 'sse';
  const bits = bitsOf(encoding);
  const classOf = (place: Place): RegisterClass => (place === 'full' ? classFor(encoding) : place);
  const { d, a, b, c, i } = definition;

  const operands: Record<string, OperandSpec> = { d: def(classOf(d), isSse && a ? { tiedTo: 'a' } : undefined) };
  if (a) operands.a = use(classOf(a));
  if (b) operands.b = use(classOf(b));
  if (c) operands.c = use(classOf(c), isSse ? { fixed: XMM0 } : undefined);
  if (i) operands.i = immediate(i);

  const written = [i && `\${i}`, c && '{c}', b && '{b}', a && !isSse && '{a}', '{d}'].filter(Boolean);
  const memoryBytes = b && (definition.memoryBytes?.(bits) ?? classOf(b).bytes);
  return {
    ...encoded(encoding, `${definition.name} ${written.join(', ')}`),
    operands,
    doc: definition.doc,
    lanes: definition.lanes,
    commutes: definition.commutes ? ['a', 'b'] : undefined,
    memoryBytes,
    memoryAlign: isSse && memoryBytes === 16 ? 16 : 1,
    run: (inputs, cpu) => definition.compute(inputs, bits, cpu),
  };
}

export function vector(definition: VectorDefinition): VectorFamily {
  return family(definition.encodings ?? encodings, (encoding) => define(definition, encoding));
}

/** Most 256-bit instructions do the 128-bit one twice, on each half by itself. */
export function inEachHalf(compute: (a: bigint, b: bigint, i: number, half: number) => bigint): Compute {
  return ({ a = 0n, b = 0n, i = 0n }, bits) => {
    const right = splitLanes(b, 128, bits / 128);
    const halves = splitLanes(a, 128, bits / 128).map((left, half) => compute(left, right[half], Number(i), half));
    return joinLanes(halves, 128);
  };
}
