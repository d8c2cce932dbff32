/**
 * Respells AT&T's syntax, in which the rows are written, as Intel's.
 *
 *   vaddps 32(%rsi,%r8,4), %ymm1, %ymm0   =>   vaddps ymm0, ymm1, ymmword ptr [rsi + 4*r8 + 32]
 *
 * Intel's syntax has no way to name a symbol such as `rax`, `byte` or `and`. So the assembler is switched to it only
 * around the instructions, and back for any that names such a symbol.
 */
import { directive, statement, withComment } from '../../codegen/emit/format';
import type { Dialect } from '../../codegen/emit/listing';
import type { ListingLine } from '../../ir/diagnostic';

const RESERVED = new RegExp(
  `^(${[
    '[re]?([a-d]x|[sd]i|[sb]p|i[pz]|flags)|[a-d][lh]|[a-d]xl|([sd]i|[sb]p)l|r\\d+[bwdl]?|[c-gs]s|[fg]s_base',
    '([xyzt]?mm|[cd]r|db|tr|k|bnd|st|fp)\\d+|st|ssp|mxcsr|fp[cs]w|df',
    '([dqfot]|[xyz]?mm)?word|t?byte|float|(long_?)?double|ptr|offset|short|near|far|flat|bcst',
    'and|or|xor|not|mod|sh[lr]|eq|ne|[lg][te]|(size|length)(of)?|type|\\.',
  ].join('|')})$`,
  'i',
);

const INSTRUCTION = /^\s+((?:(?:lock|notrack|rep|data16|rex64)\s+)*)([a-z]\w*)\s*([^#]*?)\s*(?:# (.*))?$/;
const REGISTER = /^%(\w+|st\(\d\))$/;
const SYMBOL = /^([A-Za-z_.][\w.]*)(@\w+)?$/;
const ADDRESS = /^(?:%([fg]s):)?([A-Za-z_.][\w.@]*)?([+-]?\d+)?(?:\(([^,()]*)(?:,([^,()]+)(?:,(\d))?)?\))?$/;

const suffixBytes: Readonly<Record<string, number>> = { b: 1, w: 2, l: 4, d: 4, q: 8 };
const sizeNames: Readonly<Record<number, string>> = {
  1: 'byte',
  2: 'word',
  4: 'dword',
  8: 'qword',
  10: 'tbyte',
  16: 'xmmword',
  32: 'ymmword',
  64: 'zmmword',
};
const renamed: Readonly<Record<string, string>> = {
  cltd: 'cdq',
  cqto: 'cqo',
  cltq: 'cdqe',
  // AT&T's syntax has always had these the wrong way round.
  fsubp: 'fsubrp',
  fdivp: 'fdivrp',
};

/** The mnemonics to which AT&T adds a letter for the size. */
const SUFFIXED = new RegExp(
  `^(${[
    'mov|movabs|movbe|movnti|lea|push|pop|xchg|xadd|cmpxchg|call|ret|jmp|cmov(?:n?[abegl]e?|n?[opsz])',
    'ad[dc]|s[ub]b|inc|dec|neg|i?mul|i?div|andn?|x?or|not|cmp|test',
    'sh[lr][dx]?|sarx?|ro[lr]x?|bt[crs]?|bs[fr]|bls(?:r|i|msk)|bextr|bzhi|pdep|pext|crc32|bswap|(?:pop|[lt]z)cnt|v?cvtu?si2s[sd]',
  ].join('|')})([bwlq])$`,
);

/** How much memory a vector instruction touches, given the bytes of its widest register. The first match decides. */
const vectorAccesses: readonly (readonly [RegExp, (widest: number, match: string[]) => number])[] = [
  [/^pmov[sz]x(.)(.)$/, (widest, [, from, to]) => (widest * suffixBytes[from]) / suffixBytes[to]],
  [/^pmov(?:u?s)?([wdq])([bwd])$/, (widest, [, from, to]) => (widest * suffixBytes[to]) / suffixBytes[from]],
  [/^(?:insert|extract|broadcast).(\d\d)x(\d)$/, (_, [, bits, count]) => (Number(bits) * Number(count)) / 8],
  [/^(?:k?mov|pinsr|pextr|pbroadcast|p(?:gather|scatter).)([bwdq])$/, (_, [, lane]) => suffixBytes[lane]],
  [/^(?:insert|extract|broadcast).128$|^ps(?:ll|rl|ra)[wdq]$|^cmpxchg16b$/, () => 16],
  [/^cvt(?:(?:u?dq|ps)2pd|ph2ps|t?ps2u?qq)$/, (widest) => widest / 2],
  [/^movddup$/, (widest) => (widest === 16 ? 8 : widest)],
  [
    /^(?:cvtt?s|(?:gather|scatter).p|(?:insert|extract)p)([sd])|^[^p].*s([sd])$/,
    (_, [, a, b]) => ((a ?? b) === 's' ? 4 : 8),
  ],
];

/** The mnemonic, and the bytes of its memory operand, which are none for an address that is only computed. */
function respellMnemonic(word: string, operands: string): [string, number] {
  const extension = /^mov([sz])([bwl])[wlq]$/.exec(word);
  if (extension) return [`mov${extension[1]}x${extension[2] === 'l' ? 'd' : ''}`, suffixBytes[extension[2]]];
  const x87 = /^(fld|fstp?|fild|fisttp)([st]|ll?)$/.exec(word);
  if (x87) return [x87[1], { s: 4, t: 10 }[x87[2]] ?? 8];
  const [, stem, suffix] = SUFFIXED.exec(word) ?? [];
  if (stem && !(stem === 'mov' && operands.includes('%xmm'))) return [stem, stem === 'lea' ? 0 : suffixBytes[suffix]];
  // Before allocation, a register does not tell its width.
  const widest = operands.includes('%zmm') ? 64 : operands.includes('%ymm') ? 32 : operands.includes('%xmm') ? 16 : 0;
  for (const [pattern, bytes] of vectorAccesses) {
    const match = pattern.exec(word.replace(/^v/, ''));
    if (match) return [word, bytes(widest, match)];
  }
  return [renamed[word] ?? word, widest];
}

/** A virtual register keeps its sign. */
const bare = (register: string) => register.replace(/^%(?=[a-z])/, '');

function isSayable(symbol: string): boolean {
  const name = SYMBOL.exec(symbol)?.[1];
  return name !== undefined && !RESERVED.test(name);
}

function respellOperand(operand: string, bytes: number, isBranch: boolean): string | undefined {
  if (isBranch && operand[0] !== '*') return isSayable(operand) ? operand : undefined;
  const text = isBranch ? operand.slice(1) : operand;
  if (REGISTER.test(text)) return bare(text);
  if (/^\$-?\d+$/.test(text)) return text.slice(1);
  const address = ADDRESS.exec(text);
  if (!address) return undefined;
  const [, segment, symbol, offset, base, index, scale] = address;
  if (symbol && !isSayable(symbol)) return undefined;
  // Without its scale, a lone index would be taken for a base.
  const scaled = index && (base && (scale ?? '1') === '1' ? bare(index) : `${scale ?? 1}*${bare(index)}`);
  const sum = [base && bare(base), scaled, symbol, offset?.replace('+', '')].filter(Boolean).join(' + ');
  return `${bytes ? `${sizeNames[bytes]} ptr ` : ''}${segment ? `${segment}:` : ''}[${sum.replace('+ -', '- ')}]`;
}

/** Undefined if Intel's syntax cannot say it. */
function respellInstruction(text: string): string | undefined {
  const [, prefixes, word, operands, comment] = INSTRUCTION.exec(text) ?? [];
  if (word === undefined || word === 'phi' || operands.includes('"')) return undefined;
  const [mnemonic, bytes] = respellMnemonic(word, operands);
  const written = (operands ? operands.split(', ') : []).map((each) => {
    const [, plain, braces] = /^(.*?)( ?\{.*)?$/.exec(each) as string[];
    const copies = Number(/1to(\d+)/.exec(each)?.[1] ?? 1);
    const operand = plain && respellOperand(plain, bytes / copies, /^(j|call)/.test(word));
    return operand === undefined ? undefined : operand + (braces ?? '').replace(/%(?=k)/, '');
  });
  if (written.includes(undefined)) return undefined;
  return withComment(statement(prefixes.replace(/\s+/g, ' ') + mnemonic, written.reverse().join(', ')), '#', comment);
}

/** A row's hover text counts operands in AT&T's order. */
function respellDoc(doc: string): string {
  const opposite: Readonly<Record<string, string>> = { first: 'second', second: 'first' };
  const mirrored = /(first|second) (operand|source)/.test(doc)
    ? doc.replace(/\b(first|second)\b/g, (word) => opposite[word])
    : doc;
  return mirrored.replace('counted from the right', 'counted from the left').replaceAll('%', '');
}

export const intel: Dialect = (lines, isForAssembler) => {
  const result: ListingLine[] = [];
  let isIntel = false;
  const switchTo = (wantsIntel: boolean) => {
    if (isForAssembler && wantsIntel !== isIntel) {
      result.push(wantsIntel ? directive('.intel_syntax', 'noprefix') : directive('.att_syntax'));
    }
    isIntel = wantsIntel;
  };
  for (const line of lines) {
    const text = line.isDirective || line.isVerbatim ? undefined : respellInstruction(line.text);
    // Labels, alignment and call frame information mean the same in both.
    const isNeutral = /^(\.L|\s*#|\s+\.(p2align|short|cfi_(?!personality|lsda)))/.test(line.text);
    if (!isNeutral || line.isVerbatim) switchTo(text !== undefined);
    if (text !== undefined) result.push({ ...line, text, doc: line.doc && respellDoc(line.doc) });
    else result.push(isIntel && line.text.includes('.cfi_') ? { ...line, text: line.text.replaceAll('%', '') } : line);
  }
  switchTo(false);
  return result;
};
