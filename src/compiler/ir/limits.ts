/** The largest input that Lanewise takes. Past one of these, the reader refuses and names it. */
export const limits = {
  sourceBytes: 16 * 1024 * 1024,
  /** Of a dump of LLVM's passes. The module at each of its stages is a source. */
  dumpBytes: 256 * 1024 * 1024,
  /** Of types, constants and chains of aliases. */
  nesting: 256,
  lanes: 4096,
  integerBits: 4096,
} as const;

export const SOURCE_LIMIT = `${limits.sourceBytes / 2 ** 20} MB`;
export const DUMP_LIMIT = `${limits.dumpBytes / 2 ** 20} MB`;

/** In UTF-8. A character takes one to three bytes, so most texts need not be encoded to tell. */
export function isPastSourceLimit(source: string): boolean {
  if (source.length * 3 <= limits.sourceBytes) return false;
  if (source.length > limits.sourceBytes) return true;
  // Encoding 6 MB takes a browser 50 ms, and ASCII needs none.
  return /[\u0080-\uffff]/.test(source) && new TextEncoder().encode(source).length > limits.sourceBytes;
}

/** No target protects memory in smaller pieces. */
export const PAGE_BYTES = 4096;
