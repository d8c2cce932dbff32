/** Tells LLVM's dumps and remarks from other text. It is small, so that a caller can load the rest on demand. */
import { DUMP_LIMIT, limits, SOURCE_LIMIT } from '../compiler/ir/limits';

export const TOO_LARGE = `The dump is larger than the limit of ${DUMP_LIMIT}. Make it with -print-changed or -filter-print-funcs.`;

/** Why a file of this size is refused, if it is. */
export const dumpRefusal = (bytes: number): string | undefined => (bytes > limits.dumpBytes ? TOO_LARGE : undefined);

export function recordsRefusal(bytes: number): string | undefined {
  if (bytes <= limits.sourceBytes) return undefined;
  return `The records are larger than the limit of ${SOURCE_LIMIT}. Make them with -foptimization-record-passes=loop-vectorize.`;
}

/** Only a dump may be longer than a source. Any other such text is a mistake, which the user must be able to take back. */
export const isTooLongToEdit = (source: string): boolean => source.length > limits.sourceBytes && isDump(source);

/** A banner that is no test's `CHECK` line, and is not in a string. */
const BANNER = /^(?![^\n]{0,40}?;[ \t]*\w)[^\n"]{0,200}?\*\*\* IR (?:Dump|Pass) /gm;

/** One function under one banner is ordinary IR, which its owner may go on to edit. */
export function isDump(text: string): boolean {
  if (!text.includes('*** IR ')) return false;
  const banners = text.matchAll(BANNER);
  return !banners.next().done && (!banners.next().done || !/\bdefine .*@/.test(text));
}

/** Optimisation records, or what clang, opt or rustc print for `-Rpass` and its kind, with no IR beside them. */
export function isRemarks(text: string): boolean {
  const remark =
    /^\uFEFF?(--- !(Passed|Missed|Analysis|Failure)|(?![ \t]*(\/\/|\/?\*|;))([^"\n]{0,400}?: .{0,24}?)?remark: |note: .* \((success|missed|analysis)\): )/m;
  return !/^ *define |\*\*\* IR /m.test(text) && remark.test(text);
}

/** Windows PowerShell redirects to UTF-16. */
export function decoderFor(head: Uint8Array): TextDecoder {
  return new TextDecoder(head[0] === 0xff && head[1] === 0xfe ? 'utf-16le' : 'utf-8');
}
