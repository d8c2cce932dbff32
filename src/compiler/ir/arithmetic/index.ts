/** Exact arithmetic on bit patterns, shared by the folder, the interpreter and the machine instructions' semantics. */
export * from './float';
export * from './integer';
export * from './lanes';
