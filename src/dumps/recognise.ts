/** Tells LLVM's dumps and remarks from other text. It is small, so that a caller can load the rest on demand. */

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
