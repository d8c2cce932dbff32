/** Prints IR as LLVM 22 reads it. */
export { joinLines, type PrintOptions, printFunction, printFunctionLines, printInstruction } from './function';
export { labelOf, mention, writtenLineOf } from './mention';
export { printModule } from './module';
export { nameOf } from './names';
