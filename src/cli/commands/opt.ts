import { translatingCommand } from '../translate';

export const opt = translatingCommand('opt', 'ir').description('print the optimised IR');
