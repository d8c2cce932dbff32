/** LLVM's remarks for a link. It is loaded late, with its YAML parser. */
import { basename } from 'node:path';
import type { LanewiseDocument } from '../document/document';
import { decoderFor, recordsRefusal } from '../dumps/recognise';
import { readRecords } from '../dumps/records';
import { Failure } from './failure';
import { nameOf, printDiagnostics, readInput } from './files';

export async function loadRecords(file: string): Promise<LanewiseDocument['records']> {
  const { bytes } = await readInput(file);
  const refusal = recordsRefusal(bytes.length);
  if (refusal) throw new Failure(`${nameOf(file)}: ${refusal}`);
  const { remarks, brokenAt } = readRecords(decoderFor(bytes).decode(bytes));
  if (remarks.length === 0)
    throw new Failure(`${nameOf(file)} has no optimisation record in YAML and no line of -Rpass`);
  if (brokenAt) {
    const message = 'This record is cut short or damaged, so it is left out.';
    printDiagnostics(file, [{ severity: 'warning', line: brokenAt, column: 1, message }]);
  }
  return { name: basename(nameOf(file)), remarks };
}
