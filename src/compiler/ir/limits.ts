/** The largest input that Lanewise takes. Past one of these, the reader refuses and names it. */
export const limits = {
  sourceBytes: 16 * 1024 * 1024,
  /** Of types and constants. */
  nesting: 256,
  lanes: 4096,
  integerBits: 4096,
} as const;
