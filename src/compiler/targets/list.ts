/** Every target, without its code: all that menus, settings and remarks need. */
import type { Dialect } from '../codegen/emit/listing';
import type { TargetInfo } from '../codegen/target';
import { swapRemovalInfo } from './ppc64le/swaps/info';
import { intel } from './x86_64/intel-syntax';

/** The folder that has a target's code. */
export type Architecture = 'ppc64le' | 'aarch64' | 'x86_64' | 'riscv64' | 'wasm32' | 'i686' | 'armv7';

export interface ListedTarget extends TargetInfo {
  readonly architecture: Architecture;
  /** Other ways to write its instructions, by the name that the setting `syntax` gives. */
  readonly dialects?: Readonly<Record<string, Dialect>>;
  /** LLVM's names for the processors that are known to run its code. */
  readonly cpus: RegExp;
  /** LLVM's name for the feature that it needs. */
  readonly keyFeature: string;
  /** That and the other features that suggest it. */
  readonly features: RegExp;
  /** With `triple`, these make clang compile for the same instruction set. */
  readonly clangFlags: readonly string[];
  /** Matches the headers of intrinsics that are its own, and make it the default for a source in C. */
  readonly intrinsicHeaders?: RegExp;
  /** Does the same for names in the source, where its header is an older target's too. */
  readonly intrinsicNames?: RegExp;
}

const ppc64le = {
  architecture: 'ppc64le',
  triple: 'powerpc64le-unknown-linux-gnu',
  triples: /^(powerpc|ppc)/,
  machinePasses: [],
} as const;

const aarch64 = {
  architecture: 'aarch64',
  triple: 'aarch64-unknown-linux-gnu',
  triples: /^(aarch64|arm64)/,
  machinePasses: [],
} as const;

const x8664 = {
  architecture: 'x86_64',
  dialects: { intel },
  triple: 'x86_64-unknown-linux-gnu',
  triples: /^(x86_64|amd64)\b/,
  machinePasses: [],
} as const;

const anyLane = [8, 16, 32, 64];
const wideLanes = [32, 64];

export const power8: ListedTarget = {
  ...ppc64le,
  name: 'ppc64le-pwr8',
  title: 'POWER8',
  description: 'Little-endian POWER8 with VSX. Its vector loads and stores exchange the halves of a register.',
  llcFlags: ['-mcpu=pwr8'],
  cpus: /^(ppc64le|(pwr|power)[78])$/,
  keyFeature: 'vsx',
  features: /^(altivec|vsx|power8-vector)$/,
  clangFlags: ['-mcpu=pwr8'],
  intrinsicHeaders: /^altivec\.h$/,
  machinePasses: [swapRemovalInfo],
};

export const power9: ListedTarget = {
  ...ppc64le,
  name: 'ppc64le-pwr9',
  title: 'POWER9',
  description: 'Little-endian POWER9 with VSX. Its lxv and stxv keep lane order, so loads and stores need no swaps.',
  llcFlags: ['-mcpu=pwr9'],
  cpus: /^((pwr|power)(9|1\d)|future)$/,
  keyFeature: 'power9-vector',
  features: /^power(9|1\d)-vector$/,
  clangFlags: ['-mcpu=pwr9'],
};

export const neon: ListedTarget = {
  ...aarch64,
  name: 'aarch64-neon',
  title: 'NEON',
  description: 'AArch64 (Armv8.0-A), with 32 vector registers of 128 bits.',
  llcFlags: ['-mattr=+neon'],
  cpus: /^(apple-|cortex-[ax]|neoverse-)/,
  keyFeature: 'neon',
  features: /^neon$/,
  clangFlags: ['-march=armv8-a'],
  intrinsicHeaders: /^arm_(neon|acle)\.h$/,
};

export const sve: ListedTarget = {
  ...aarch64,
  name: 'aarch64-sve',
  title: 'SVE',
  description:
    'AArch64 (Armv8.2-A) with SVE: vectors whose length the machine chooses, and a predicate for each operation.',
  llcFlags: ['-mattr=+v8.2a,+sve'],
  cpus: /^(a64fx|grace|olympus|neoverse-(v\d|n[2-9]|512tvb)|cortex-(a[357][12]\d|x[2-9]))/,
  keyFeature: 'sve',
  features: /^sve(2.*)?$/,
  clangFlags: ['-march=armv8.2-a+sve'],
  intrinsicHeaders: /^arm_sve\.h$/,
  maskedLaneBits: { 'masked.load': anyLane, 'masked.store': anyLane, gather: wideLanes, scatter: wideLanes },
};

export const sse4: ListedTarget = {
  ...x8664,
  name: 'x86_64-sse4',
  title: 'SSE4',
  description: 'x86-64-v2: 128-bit vectors, with instructions that overwrite one of their sources.',
  llcFlags: ['-mcpu=x86-64-v2'],
  cpus: /^(x86-64(-v2)?|core2|corei7(-avx)?|penryn|nehalem|westmere|(sandy|ivy)bridge|btver2|bdver[123])$/,
  keyFeature: 'sse4.2',
  features: /^(ss?se\d.*|avx)$/,
  clangFlags: ['-march=x86-64-v2'],
};

export const avx2: ListedTarget = {
  ...x8664,
  name: 'x86_64-avx2',
  title: 'AVX2',
  description: 'x86-64-v3: 256-bit vectors, fused multiply-add, masked moves and gathers.',
  llcFlags: ['-mcpu=x86-64-v3'],
  cpus: /^(x86-64-v[34]|core-avx2|haswell|broadwell|skx|kn[lm]|[a-z]+(lake|rapids|forest)(-.+)?|grandridge|gracemont|znver\d|bdver4)$/,
  keyFeature: 'avx2',
  features: /^avx(2|512.+|10.+|vnni)$/,
  clangFlags: ['-march=x86-64-v3'],
  intrinsicHeaders: /^(\wmm|mm|x86)intrin\.h$/,
  maskedLaneBits: { 'masked.load': wideLanes, 'masked.store': wideLanes, gather: wideLanes },
};

export const avx512: ListedTarget = {
  ...x8664,
  name: 'x86_64-avx512',
  title: 'AVX-512',
  description:
    'x86-64-v4: 32 registers of 512 bits, and mask registers that switch lanes off in nearly any instruction.',
  llcFlags: ['-mcpu=x86-64-v4'],
  cpus: /^(x86-64-v4|skx|skylake-avx512|(cascade|cooper|cannon|ice|tiger|rocket)lake(-.+)?|[a-z]+rapids(-.+)?|znver[4-9])$/,
  keyFeature: 'avx512f',
  features: /^avx(512(vl|bw|dq)|10.+)$/,
  clangFlags: ['-march=x86-64-v4'],
  intrinsicNames: /\b(_mm512_\w|__m512|__mmask\d|_mm(256)?_maskz?_(?!i(32|64)gather)\w)/,
  maskedLaneBits: { 'masked.load': anyLane, 'masked.store': anyLane, gather: wideLanes, scatter: wideLanes },
};

export const riscvVector: ListedTarget = {
  architecture: 'riscv64',
  triple: 'riscv64-unknown-linux-gnu',
  triples: /^riscv64/,
  machinePasses: [],
  name: 'riscv64-v',
  title: 'RISC-V V',
  description:
    'RV64GCV: vectors of any length, in groups of up to eight registers, with a count of lanes that a loop sets for each trip.',
  llcFlags: ['-mattr=+m,+a,+f,+d,+c,+v', '-target-abi=lp64d'],
  cpus: /^(sifive-([xp]\d+)|spacemit-|tt-ascalon)/,
  keyFeature: 'v',
  features: /^(v|zve\d.*)$/,
  clangFlags: ['-march=rv64gcv', '-mabi=lp64d'],
  vscaleBits: 64,
  maskedLaneBits: { 'masked.load': anyLane, 'masked.store': anyLane, gather: anyLane, scatter: anyLane },
};

export const wasmSimd: ListedTarget = {
  architecture: 'wasm32',
  triple: 'wasm32-unknown-unknown',
  triples: /^wasm32/,
  machinePasses: [],
  name: 'wasm32-simd',
  title: 'WebAssembly',
  description: 'A stack machine with vectors of 128 bits and addresses of 32. This browser can run it, and time it.',
  llcFlags: ['-mattr=+simd128'],
  cpus: /^(generic|bleeding-edge)$/,
  keyFeature: 'simd128',
  features: /^(simd128|relaxed-simd)$/,
  clangFlags: ['-msimd128'],
  intrinsicHeaders: /^wasm_simd128\.h$/,
};

export const armv7: ListedTarget = {
  architecture: 'armv7',
  triple: 'armv7a-unknown-linux-gnueabihf',
  triples: /^(arm(?!64|eb)|thumb(?!eb))/,
  machinePasses: [],
  name: 'armv7-neon',
  title: 'Armv7',
  description:
    '32-bit Arm with hard floats. Its S, D and Q registers overlap, and NEON takes subnormal floats as zero.',
  llcFlags: ['-mcpu=cortex-a15', '-mattr=+neon,+vfp4'],
  cpus: /^cortex-a(7|12|15|17)$/,
  keyFeature: 'neon',
  features: /^(neon|vfp[234])$/,
  clangFlags: ['-mcpu=cortex-a15', '-mfpu=neon-vfpv4', '-marm'],
};

export const i686: ListedTarget = {
  architecture: 'i686',
  triple: 'i686-unknown-linux-gnu',
  triples: /^i[3-6]86\b/,
  machinePasses: [],
  name: 'i686-sse4',
  title: 'i686',
  description: '32-bit x86 with SSE4.2: eight general and eight vector registers, and arguments on the stack.',
  llcFlags: ['-mcpu=nehalem'],
  cpus: sse4.cpus,
  keyFeature: sse4.keyFeature,
  features: sse4.features,
  clangFlags: ['-march=nehalem', '-mfpmath=sse'],
};

/** The first is the default. Those of one architecture go from the oldest to the newest. */
export const targetList: readonly ListedTarget[] = [
  power8,
  power9,
  neon,
  sve,
  sse4,
  avx2,
  avx512,
  riscvVector,
  wasmSimd,
  armv7,
  i686,
];

/** Without such a target, the default. */
export function listedTarget(name: string | undefined): ListedTarget {
  return targetList.find((target) => target.name === name) ?? targetList[0];
}

/** The target whose intrinsics a source in C or C++ includes, else the default. */
export function defaultTargetForC(text: string): string {
  const headers = Array.from(text.matchAll(/#[ \t]*include[ \t]*[<"]([\w.]+)/g), ([, header]) => header);
  const suits = ({ intrinsicHeaders, intrinsicNames }: ListedTarget) =>
    intrinsicNames?.test(text) || headers.some((header) => intrinsicHeaders?.test(header));
  return (targetList.findLast(suits) ?? targetList[0]).name;
}
