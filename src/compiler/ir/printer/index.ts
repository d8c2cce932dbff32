/** Prints IR as LLVM 22 reads it. */
export { type PrintOptions, printFunction, printFunctionLines, printInstruction } from './function';
export { printModule } from './module';
export { nameOf } from './names';
