/**
 * One definition gives a vector instruction's SSE, VEX and EVEX rows in every size, each with its memory form:
 *
 *   paddd %xmm1, %xmm0        vpaddd %xmm2, %xmm1, %xmm0        vpaddd (%rdi), %ymm1, %ymm0
 *
 * Sources are named as Intel orders them: `a`, which SSE overwrites; `b`, which may be memory; a mask `c`; an
 * immediate `i`; and a rounding mode `r`. AT&T syntax writes them in reverse.
 */

import { joinLanes, splitLanes } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { type Cpu, def, immediate, type LaneBehaviour, type OperandSpec, use } from '../../../codegen/row';
import type { RoundingMode } from '../../../ir/arithmetic';
import { EVEX_XMM, EVEX_YMM, XMM, XMM0, YMM, ZMM } from '../registers';
import { type Family, family, type X86Definition } from './family';

export type Encoding = 'sse' | 'vex128' | 'vex256' | 'evex128' | 'evex256' | 'evex512';
export type VectorFamily = Family<Encoding>;

export const encodings: readonly Encoding[] = ['sse', 'vex128', 'vex256'];
export const only128: readonly Encoding[] = ['sse', 'vex128'];
export const onlyVex: readonly Encoding[] = ['vex128', 'vex256'];
export const only256: readonly Encoding[] = ['vex256'];

export const onlyEvex: readonly Encoding[] = ['evex128', 'evex256', 'evex512'];
export const wideEvex = onlyEvex.slice(1);
export const isEvex = (encoding: Encoding): boolean => encoding[0] === 'e';

export const laneWidths = [8, 16, 32, 64] as const;
export const laneLetters: Readonly<Record<number, string>> = { 8: 'b', 16: 'w', 32: 'd', 64: 'q' };

/** By the width of the lanes. Not every width need be there. */
export type ByWidth = Readonly<Record<number, VectorFamily>>;

export const bitsOf = (encoding: Encoding): number => (encoding === 'sse' ? 128 : Number(encoding.slice(-3)));

/** The registers of an encoding that hold `bits`. */
export function classFor(encoding: Encoding, bits = bitsOf(encoding)): RegisterClass {
  if (!isEvex(encoding)) return bits > 128 ? YMM : XMM;
  return bits > 256 ? ZMM : bits > 128 ? EVEX_YMM : EVEX_XMM;
}

/** What every row of an encoding has in common. */
export function encoded(encoding: Encoding, asm: string): Pick<X86Definition, 'asm' | 'level'> {
  return encoding === 'sse' ? { asm, level: 'v2' } : { asm: `v${asm}`, level: isEvex(encoding) ? 'v4' : 'v3' };
}

/** `full` is as wide as the encoding, and a number is the share of that. */
export type Place = RegisterClass | 'full' | number;

export type Inputs = Readonly<Record<string, bigint>>;
export type Compute = (inputs: Inputs, bits: number, cpu: Cpu) => bigint;

/** What an instruction's EVEX forms have beyond the others. */
export interface EvexTraits {
  /** The bits of the result that one bit of a mask governs. Without it, the instruction takes no mask. */
  readonly lane?: number;
  /** How many lanes that is, if not the whole result. */
  readonly lanes?: (bits: number) => number;
  /** The bits of the lane that a memory operand can repeat. By default `lane`, if that is 32 or 64. */
  readonly broadcast?: number;
  readonly name?: string;
  /** Whether its scalar or 512-bit form can name a rounding mode, or else only suppress exceptions. */
  readonly control?: 'rounding' | 'exceptions';
}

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
  /** With it, each VEX form has an EVEX form too, and one of 256 bits has one of 512. */
  readonly evex?: EvexTraits;
  /** Its memory form only repeats what it loads. */
  readonly broadcastsMemory?: boolean;
  /** It reads the old value of its destination, as `a`. */
  readonly accumulates?: boolean;
  /** What the memory form reads, if not all of `b`. Zero if there is none. */
  readonly memoryBytes?: (bits: number) => number;
  readonly lanes: LaneBehaviour;
  /** Two sources that may be exchanged: `a` and `b`, unless it names others. */
  readonly commutes?: true | readonly [string, string];
  readonly compute: Compute;
}

export const binary = { d: 'full', a: 'full', b: 'full' } as const;
export const unary = { d: 'full', b: 'full' } as const;
export const noMemoryForm = { memoryBytes: () => 0 };

/** In the order of their encoding. Adding 8 keeps the inexact exception quiet. */
export const roundingModes: readonly RoundingMode[] = ['even', 'down', 'up', 'zero'];

/** The mode that a row is given, or else the default one. */
export const modeOf = ({ r = 0n }: Inputs): RoundingMode => roundingModes[Number(r & 3n)];

const controls = {
  rounding: immediate([8, 9, 10, 11], (mode) => `{r${'nduz'[Number(mode & 3n)]}-sae}`),
  exceptions: immediate([8], () => '{sae}'),
};

function evexFields({ evex = {}, b }: VectorDefinition, bits: number, resultBytes: number, memoryBytes = 0) {
  const { lane, lanes, broadcast = lane && lane >= 32 && b === 'full' ? lane : 0 } = evex;
  const count = broadcast && (8 * memoryBytes) / broadcast;
  return {
    masking: lane ? { laneBits: lane, lanes: lanes?.(bits) ?? (8 * resultBytes) / lane } : undefined,
    broadcast: count > 1 ? { bytes: broadcast / 8, count } : undefined,
  };
}

function define(definition: VectorDefinition, encoding: Encoding, control?: EvexTraits['control']): X86Definition {
  const isSse = encoding === 'sse';
  const bits = bitsOf(encoding);
  function classOf(place: Place): RegisterClass {
    if (typeof place !== 'object') return classFor(encoding, place === 'full' ? bits : bits * place);
    return place === XMM || place === YMM ? classFor(encoding, 8 * place.bytes) : place;
  }
  const { d, a, b, c, i, evex, accumulates } = definition;
  const isTied = a && (isSse || accumulates);
  const operands: Record<string, OperandSpec> = { d: def(classOf(d), isTied ? { tiedTo: 'a' } : undefined) };
  if (a) operands.a = use(classOf(a));
  if (c && accumulates) operands.c = use(classOf(c));
  if (b) operands.b = use(classOf(b));
  if (c && !accumulates) operands.c = use(classOf(c), isSse ? { fixed: XMM0 } : undefined);
  if (i) operands.i = immediate(i);
  if (control) operands.r = controls[control];
  const sources = accumulates ? ['{b}', '{c}'] : [c && '{c}', b && '{b}', a && !isSse && '{a}'];
  // The mode follows a general register, and comes before any other.
  const place = typeof b === 'object' && b.file === 'general' ? 2 : 0;
  const written = [i && `\${i}`, ...sources.toSpliced(place, 0, control && '{r}'), '{d}'].filter(Boolean);
  const sourceBytes = b && (typeof b === 'number' ? (bits * b) / 8 : classOf(b).bytes);
  const memoryBytes = b && !control ? (definition.memoryBytes?.(bits) ?? sourceBytes) : undefined;
  const controlDoc = {
    rounding: ' It rounds as it says itself, and raises no exception.',
    exceptions: ' It raises no exception.',
  };
  return {
    ...encoded(encoding, `${(isEvex(encoding) && evex?.name) || definition.name} ${written.join(', ')}`),
    ...(isEvex(encoding) && evexFields(definition, bits, classOf(d).bytes, memoryBytes)),
    operands,
    doc: definition.doc + (control ? controlDoc[control] : ''),
    lanes: definition.lanes,
    commutes: definition.commutes === true ? ['a', 'b'] : definition.commutes,
    memoryBytes,
    broadcastsBytes: definition.broadcastsMemory ? memoryBytes : undefined,
    memoryAlign: isSse && memoryBytes === 16 ? 16 : 1,
    run: (inputs, cpu) => definition.compute(inputs, bits, cpu),
  };
}

/** Rows for these encodings, and for the EVEX ones that are like them. */
export function withEvex(forms: readonly Encoding[], define: (encoding: Encoding) => X86Definition): VectorFamily {
  const added = onlyEvex.filter((encoding) => forms.includes(encoding === 'evex128' ? 'vex128' : 'vex256'));
  const rows: VectorFamily = family([...forms, ...added], (encoding) => {
    const vex = encoding.slice(1) as Encoding;
    return { ...define(encoding), vexForm: forms.includes(vex) ? () => rows(vex) : undefined };
  });
  return rows;
}

export function vector(definition: VectorDefinition): VectorFamily {
  const { encodings: forms = encodings, evex } = definition;
  if (evex?.control) {
    const widest = forms.some((encoding) => bitsOf(encoding) > 128) ? 'evex512' : 'evex128';
    family<Encoding>([widest], (encoding) => define(definition, encoding, evex.control));
  }
  return (evex ? withEvex : family)(forms, (encoding: Encoding) => define(definition, encoding));
}

/** Most wide instructions do the 128-bit one on each 128 bits by themselves. */
export function inEachHalf(compute: (a: bigint, b: bigint, i: number, half: number) => bigint): Compute {
  return ({ a = 0n, b = 0n, i = 0n }, bits) => {
    const right = splitLanes(b, 128, bits / 128);
    const halves = splitLanes(a, 128, bits / 128).map((left, half) => compute(left, right[half], Number(i), half));
    return joinLanes(halves, 128);
  };
}
