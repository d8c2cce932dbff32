import { translatingCommand } from '../translate';

export const asm = translatingCommand('asm', 'asm')
  .option('--syntax <att|intel>', 'the syntax of x86 assembly (default: att)')
  .description('print assembly');
