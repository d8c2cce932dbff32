import { translatingCommand } from '../translate';

export const asm = translatingCommand('asm', 'asm').description('print assembly');
