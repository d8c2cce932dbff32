// Disassembles objects, to count instructions and to keep each target to its instruction set.
// llvm-mc accepts any POWER or x86 instruction whatever -mcpu says, and `.arch` overrides its
// Arm features as `.option arch` does for RISC-V, so the check is made on the object rather than left to the assembler.
import { mustRun } from '../../harness/process.mjs';

/** @typedef {import('./targets.mjs').Target} Target */
/** @typedef {{ symbol: string, bytes: string, mnemonic: string, operands: string }} Instruction */

const anyOf = (/** @type {string} */ patterns) => new RegExp(`^(?:${patterns.trim().split(/\s+/).join('|')})\\.?$`);

const POWER9_ADDITIONS = anyOf(`
  addex addpcis lnia subpcis cmpeqb cmprb cnttz[wd] darn extswsli madd(hdu?|ld) mod[su][wd] setb mcrxrx
  copy paste cpabort l[wd]at st[wd]at scv mffs(ce|cdrni?|crni?|l) dtstsfiq?
  mfvsrld mtvsrdd mtvsrws (l|st)xv(x|l|ll|b16x|h8x)? lxvwsx (l|st)xs(d|sp) lxsi[bh]zx stxsi[bh]x
  vabsdu[bhw] vbpermd vc[lt]zlsbb vctz[bhwd] vcmpnez?[bhw] vextract(u[bhw]|d) vexts[bhw]2[wd]
  vextu[bhw][lr]x vinsert[bhwd] vmsumudm vmul10e?c?uq vneg[wd] vpermr vprtyb[wdq] vrl[wd](mi|nm) vs[lr]v
  bcd(cf|ct|cp|s[retx]|us|tr|ut)\\w* bcds xs\\w*qp\\w* xscmp(eq|ge|gt|exp)dp xs(max|min)[cj]dp x[sv]cv(hp[ds]p|[ds]php)
  x[sv](iexp|xexp|xsig|tstdc)[ds]p xxbr[hwdq] xxextractuw xxinsertw xxpermr? xxspltib`);

const POWER10_ADDITIONS = anyOf(`
  p(addi|subi|l[abhwdfiqx]\\w*|st\\w+|nop|mx\\w+) br[hwd] cfuged cnt[lt]zdm p(dep|ext)d setn?bcr?
  (l|st)xv(px?|r[bhwd]x) lxvkq mtvsr[bhwdq]mi? vcfuged vc[lt]zdm vclr[lr]b vcmp(equ|gt[su]|[su])q vcntmb[bhwd]
  vdive?[su][wdq] vmod[su][wdq] vexpand[bhwdq]m vextract[bhwdq]m vextd\\w+ vextsd2q vgnb vins[bhwd](v?[lr]x)?
  vmsumcud vmul[eo][su]d vmulh[su][wd] vmulld vp(dep|ext)d vrlq\\w* vs(l|r|ra)q vs[lr]dbi vstri[bh][lr]
  xvcv(bf16spn|spbf16) xvtlsbb xv\\w+ger\\w* xxblendv[bhwd] xxeval xxgenpcv[bhwd]m xxpermx xxsplti(w|dp|32dx)
  (xx|dmxx|dm)(m[ft]acc|setaccz) dmxv\\w+ d(cf|ct)fixqq xscmp(eq|ge|gt)qp xs(max|min)cqp xscv(qp[su]qz|[su]qqp)`);

const BEYOND_X86_64_V4 = anyOf(`
  vpdp\\w+ vpmadd52\\w+ v?aes\\w+ v?pclmul\\w+ v?gf2p8\\w+ v?sha(1|256|512)\\w+ vsm[34]\\w+ ad[co]x[lq]
  rd(rand|seed)[wlq] extrq insertq movnts[sd] vperm(i2|t2)?b vpmultishiftqb vp(compress|expand)[bw] vpsh[lr]dv?[wdq]
  vpopcnt[bwdq] vpshufbitqmb vp2intersect[dq] v(cvt|bcst)ne\\w+ v\\w*bf16\\w*
  v(cmp\\w*|fpclass|getmant|reduce|rndscale)[ps]h[xyz]? vexp2p[sd] v(rcp|rsqrt)28\\w+ v(gather|scatter)pf\\w+
  vp?4\\w+ vminmax\\w+ vu?comxs[sd] vdpphps vcvt(2ps|bias)\\w+ vcvtph2[bh]f8 (ld|st)tilecfg tile\\w+ tdp\\w+
  vfn?m(add|sub)+[ps][sd] vpermil2p[sd]`);
const X86_64_V4_WITHOUT_EVEX = anyOf('k(add|andn?|mov|not|or|ortest|shift[lr]|test|unpck|xn?or)[bwdq]+');
const X86_64_V3_WITHOUT_VEX = anyOf('lzcnt[wlq] movbe[wlq]');

const BEYOND_WASM_SIMD128 = anyOf(`
  \\S*(relaxed|atomic|f16)\\S* return_call\\w* try\\w* catch\\w* (re)?throw\\w* delegate
  i64.(add128|sub128|mul_wide_[su])`);

/** The bytes after any legacy prefixes. Of the first, c4 and c5 start VEX, 62 EVEX, d5 REX2. */
const x86Bytes = (/** @type {Instruction} */ { bytes }) =>
  bytes.replace(/^((26|2e|36|3e|6[4-7]|f[023]) )*/, '').split(' ');

/** x86-64-v4 has EVEX for vectors in opcode maps 1 to 3. FP16, AVX10 and APX use other maps and reserved bits. */
function isLaterEvex(/** @type {Instruction} */ i) {
  const [lead, first, second] = x86Bytes(i).map((byte) => Number.parseInt(byte, 16));
  return lead === 0x62 && ((first & 15) > 3 || !(second & 4) || !/^v(?!mpsadbw)/.test(i.mnemonic));
}

/** 8f starts XOP unless it is a pop. */
const beyondAvx512 = (/** @type {Instruction} */ i) =>
  x86Bytes(i)[0] === 'd5' ||
  (x86Bytes(i)[0] === '8f' && !i.mnemonic.startsWith('pop')) ||
  isLaterEvex(i) ||
  BEYOND_X86_64_V4.test(i.mnemonic);
const beyondAvx2 = (/** @type {Instruction} */ i) =>
  x86Bytes(i)[0] === '62' || X86_64_V4_WITHOUT_EVEX.test(i.mnemonic) || beyondAvx512(i);
const beyondSse4 = (/** @type {Instruction} */ i) =>
  ['c4', 'c5'].includes(x86Bytes(i)[0]) || X86_64_V3_WITHOUT_VEX.test(i.mnemonic) || beyondAvx2(i);
const undecodable = (/** @type {Instruction} */ i) => i.mnemonic === '<unknown>';

/** llvm-objdump prints Thumb in halfwords, ARM in words and data in bytes. */
const isThumb = (/** @type {Instruction} */ { bytes }) => /^\w{4}( \w{4})?$/.test(bytes);

/** @type {Record<string, (instruction: Instruction) => boolean>} */
const IS_FOREIGN = {
  'ppc64le-pwr8': (i) => POWER9_ADDITIONS.test(i.mnemonic) || POWER10_ADDITIONS.test(i.mnemonic),
  'ppc64le-pwr9': (i) => POWER10_ADDITIONS.test(i.mnemonic),
  'aarch64-neon': undecodable,
  'aarch64-sve': undecodable,
  'x86_64-sse4': beyondSse4,
  'x86_64-avx2': beyondAvx2,
  'x86_64-avx512': beyondAvx512,
  'riscv64-v': undecodable,
  'armv7-neon': (i) => undecodable(i) || isThumb(i),
  'i686-sse4': beyondSse4,
  'wasm32-simd': (i) => undecodable(i) || BEYOND_WASM_SIMD128.test(i.mnemonic),
};

export function disassembleCommand(/** @type {string} */ object, /** @type {Target} */ target) {
  const objdump = ['llvm-objdump-22', '--disassemble', ...target.llvmFlags];
  if (target.architecture !== 'riscv64') return [...objdump, object];
  // llvm-objdump would also decode any extension that the object's attributes claim.
  return ['sh', '-c', 'llvm-objcopy-22 --remove-section=.riscv.attributes "$0" - | "$@" -', object, ...objdump];
}

/** @returns {Promise<Instruction[]>} */
export async function disassemble(/** @type {string} */ object, /** @type {Target} */ target) {
  const listing = await mustRun(disassembleCommand(object, target));
  const instructions = [];
  let symbol = '';
  for (const line of listing.split('\n')) {
    symbol = /^[0-9a-f]+ <(.+)>:$/.exec(line)?.[1] ?? symbol;
    const match = /^ *[0-9a-f]+: ([0-9a-f ]+?) *\t(?:\{\w+\}\s+)?(\S+)\s*(.*)$/.exec(line);
    if (match) instructions.push({ symbol, bytes: match[1], mnemonic: match[2], operands: match[3] });
  }
  return instructions;
}

/** The first instruction that the target's CPU does not have, if any. */
export function findForeignInstruction(/** @type {Instruction[]} */ instructions, /** @type {Target} */ target) {
  return instructions.find(IS_FOREIGN[target.name]);
}

/**
 * The instructions of one function, without nops and padding.
 * @param {Instruction[]} instructions
 * @param {string} name
 * @param {Set<string>} functions Every function in the object; other symbols are only labels.
 */
export function instructionsOf(instructions, name, functions) {
  let current = '';
  return instructions.filter(({ symbol, mnemonic }) => {
    if (functions.has(symbol)) current = symbol;
    return current === name && !/^(nop[wl]?|int3|\.\w+)$/.test(mnemonic);
  });
}

/** llvm-objdump prints every `xxpermdi x, y, y, 2` as xxswapd, however it was written. */
export const isSwap = (/** @type {Instruction} */ { mnemonic }) => mnemonic === 'xxswapd';

/** The same permutation made with a shift: `xxsldwi x, y, y, 2` or `vsldoi x, y, y, 8`. */
export const isSwapByShift = (/** @type {Instruction} */ { mnemonic, operands }) =>
  /^(xxsldwi \d+, (\d+), \2, 2|vsldoi \d+, (\d+), \3, 8)$/.test(`${mnemonic} ${operands}`);
