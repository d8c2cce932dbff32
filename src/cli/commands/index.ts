import { asm } from './asm';
import { check } from './check';
import { compare } from './compare';
import { cycles } from './cycles';
import { link } from './link';
import { opt } from './opt';
import { run } from './run';
import { serve } from './serve';

/** In the order of the help. */
export const commands = [serve, opt, asm, cycles, run, check, compare, link];
