import { asm } from './asm';
import { check } from './check';
import { compare } from './compare';
import { cycles } from './cycles';
import { link } from './link';
import { opt } from './opt';
import { run } from './run';
import { serve } from './serve';
import { wasm } from './wasm';

/** In the order of the help. */
export const commands = [serve, opt, asm, wasm, cycles, run, check, compare, link];
