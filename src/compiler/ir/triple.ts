/** What a `target triple` says about the IR that a front end made for it. */
import { DataLayout } from './data-layout';
import { intrinsicName } from './intrinsics';
import { cachedByModule, type Module } from './module';
import { type FloatFormat, ptr, type Type } from './types';

const NARROW =
  /^(i[3-6]86|arm(?!64)|(arm|aarch)64_32|thumb|riscv32|wasm32|loongarch32|(powerpc|ppc|mips|sparc)(le|el)?-|m68k|hexagon|nvptx-)|(x32|ilp32)$/;
const BIG_ENDIAN = /^((powerpc|ppc|mips)(64)?-|sparc(v9|64)?-|s390x|aarch64_be|(arm|thumb|bpf)eb|m68k)/;

/** The layout that a triple implies, if it is not that of a 64-bit little-endian machine. */
export function layoutOfTriple(triple: string): DataLayout | undefined {
  const [isNarrow, isBig] = [NARROW, BIG_ENDIAN].map((pattern) =>
    pattern.test(`${triple}${triple.includes('-') ? '' : '-'}`),
  );
  if (!isNarrow && !isBig) return undefined;
  const wideScalars = /^i[3-6]86(?!.*windows)/.test(triple) ? 'f64:32:64' : 'i64:64';
  return new DataLayout(`${isBig ? 'E' : 'e'}-${isNarrow ? 'p:32:32-' : ''}${wideScalars}-i128:128`);
}

/** A `va_list`, and the memory in which it finds the arguments that are in no register. */
export interface VaList {
  /** Lists of one family can be exchanged. */
  readonly family: 'System V' | 'AAPCS64' | 'pointer';
  /** Absent where the list is a bare pointer. */
  readonly bytes?: number;
  /** The offset of its pointer to the next argument in memory. */
  readonly areaField: number;
  /** Its 32-bit fields, with what they hold once the registers are used up. */
  readonly counters: readonly { readonly offset: number; readonly value: number }[];
  /** An argument takes a multiple of this many bytes. */
  readonly slotBytes: number;
  /** The most that an integer or float is aligned to. A vector or an array may have 16 bytes. */
  readonly scalarAlign: number;
}

const counters = (...pairs: [number, number][]) => pairs.map(([offset, value]) => ({ offset, value }));
const pointerList = (slotBytes: number, scalarAlign: number): VaList => ({
  family: 'pointer',
  areaField: 0,
  counters: [],
  slotBytes,
  scalarAlign,
});
const barePointer = pointerList(8, 8);
const systemV: VaList = {
  family: 'System V',
  bytes: 24,
  areaField: 8,
  counters: counters([0, 48], [4, 176]),
  slotBytes: 8,
  scalarAlign: 16,
};
const aapcs: VaList = {
  family: 'AAPCS64',
  bytes: 32,
  areaField: 0,
  counters: counters([24, 0], [28, 0]),
  slotBytes: 8,
  scalarAlign: 16,
};

const vaLists: readonly [RegExp, VaList][] = [
  [/^(x86_64|amd64|aarch64|arm64).*(windows|mingw|cygwin|uefi)|^(powerpc|ppc)64/, barePointer],
  [/^(x86_64|amd64).*x32$/, { ...systemV, bytes: 16 }],
  [/^(x86_64|amd64)/, systemV],
  [/^(aarch64|arm64e?)-apple|^(riscv|loongarch)64/, pointerList(8, 16)],
  [/^(aarch64|arm64)(-|$)/, aapcs],
  [/^wasm32/, pointerList(4, 16)],
  [/^i[3-6]86/, pointerList(4, 4)],
  [/^(arm|thumb)(?!64|eb)|^riscv32/, pointerList(4, 8)],
];

export function vaListOfTriple(triple: string): VaList | undefined {
  return vaLists.find(([pattern]) => pattern.test(triple))?.[1];
}

function vaListOfType(type: Type | undefined): VaList | undefined {
  if (type?.kind === 'array' && type.length === 1) return vaListOfType(type.element);
  if (type?.kind !== 'struct') return type === ptr ? barePointer : undefined;
  const fields = type.fields.map(({ text }) => text).join();
  if (fields === 'i32,i32,ptr,ptr') return systemV;
  return fields === 'ptr,ptr,ptr,i32,i32' ? aapcs : undefined;
}

/** Compiler Explorer leaves the triple out, and then the type that holds a list gives it away. */
function vaListShownBy(module: Module): VaList | undefined {
  if (module.triple || ![...module.globals.keys()].some((name) => name.startsWith('llvm.va_start'))) return undefined;
  for (const fn of module.definitions()) {
    for (const start of fn.filter((call) => intrinsicName(call) === 'va_start')) {
      let [list] = start.operands;
      for (
        let depth = 0;
        depth < 4 && list.kind === 'instruction' && /^(bitcast|getelementptr)$/.test(list.opcode);
        depth++
      )
        [list] = list.operands;
      const shown = list.kind === 'instruction' && list.opcode === 'alloca' && vaListOfType(list.elementType);
      if (shown) return shown;
    }
  }
  return undefined;
}

const shownBy = cachedByModule(vaListShownBy);

/** The list that a module's code expects: that of `fallback` if it shows none, and undefined if it is not known here. */
export function vaListOf(module: Module, fallback: string): VaList | undefined {
  return shownBy(module) ?? vaListOfTriple(module.triple || fallback);
}

/** Where the C libraries of our machines differ, though a function's C declaration is the same. */
export interface CLibrary {
  /** How much of a `jmp_buf` is in use. */
  readonly jumpBufferBytes: number;
  /** Whether both halves of a `float _Complex` travel in one register. */
  readonly packsComplexFloats: boolean;
  readonly longDouble: FloatFormat;
}

const cLibraries: readonly [RegExp, CLibrary][] = [
  [/^(x86_64|amd64)(-|$)/, { jumpBufferBytes: 200, packsComplexFloats: true, longDouble: 'x86_fp80' }],
  [/^(aarch64|arm64)(-|$)/, { jumpBufferBytes: 192, packsComplexFloats: false, longDouble: 'fp128' }],
  [/^(powerpc|ppc)64le(-|$)/, { jumpBufferBytes: 656, packsComplexFloats: false, longDouble: 'ppc_fp128' }],
  [/^i[3-6]86(-|$)/, { jumpBufferBytes: 156, packsComplexFloats: true, longDouble: 'x86_fp80' }],
  [/^(arm|thumb)(?!64|eb)/, { jumpBufferBytes: 392, packsComplexFloats: false, longDouble: 'double' }],
  [/^riscv64(-|$)/, { jumpBufferBytes: 224, packsComplexFloats: false, longDouble: 'fp128' }],
];

/** Undefined for any other machine or system. */
export function cLibraryOf(triple: string): CLibrary | undefined {
  if (/apple|darwin|windows|mingw|cygwin|bsd|x32$|ilp32$/.test(triple)) return undefined;
  return cLibraries.find(([pattern]) => pattern.test(triple))?.[1];
}

export const longDoubleOf = (triple: string): FloatFormat => cLibraryOf(triple)?.longDouble ?? 'fp128';
