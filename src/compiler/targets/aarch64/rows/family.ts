/** AArch64's two catalogues of rows. */
import { catalogue } from '../../../codegen/catalogue';
import { instruction, type Row, type RowDefinition } from '../../../codegen/row';

export const booleans = [false, true] as const;

/** Armv8.0-A, which both targets have. */
export const { family, single, list: listBaseRows } = catalogue<RowDefinition, Row>(instruction);
/** What Armv8.2-A with SVE adds. */
export const { family: sveFamily, single: sveSingle, list: listSveRows } = catalogue<RowDefinition, Row>(instruction);
