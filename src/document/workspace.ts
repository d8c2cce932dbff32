/** A document as JSON text: the content of a workspace file, and of a permalink before it is deflated. */
import * as z from 'zod/mini';
import { isPastSourceLimit, limits, SOURCE_LIMIT } from '../compiler/ir/limits';
import { describeBinary } from '../compiler/ir/reader/foreign';
import { isDump } from '../dumps/recognise';
import { documentSchema, type LanewiseDocument } from './document';

export const FORMAT_VERSION = 1;
/** Room for a source and a baseline at the limit, and for JSON's escapes. */
export const MAX_WORKSPACE_BYTES = 3 * limits.sourceBytes;

/** Why a link or a file cannot be opened, in a sentence for the user. */
export class DocumentError extends Error {}

/** An update of Lanewise would open it. */
export class TooNewError extends DocumentError {}

/** What is being opened, as the messages call it. */
export type Carrier = 'link' | 'file';

export function tooLarge(carrier: Carrier): DocumentError {
  return new DocumentError(`This ${carrier} holds more than the limit of ${SOURCE_LIMIT} of source.`);
}

export function tooNew(carrier: Carrier, version: number): DocumentError {
  return new TooNewError(
    `This ${carrier} was made by a newer Lanewise (format ${version}; this one reads format ${FORMAT_VERSION}). ` +
      'Update Lanewise to open it.',
  );
}

export function damaged(carrier: Carrier): DocumentError {
  return new DocumentError(`This ${carrier} is damaged or was cut short. Ask for the whole ${carrier} again.`);
}

export function checkSourceSize(source: string, carrier: Carrier): void {
  if (isPastSourceLimit(source) && !(isDump(source) && source.length <= limits.dumpBytes)) throw tooLarge(carrier);
}

/** The text of a source, workspace or lesson file. Rejects with a `DocumentError` if it is too large or is not text. */
export async function readFileText(file: Blob): Promise<string> {
  // A workspace starts with its source, and a dump's limit is larger.
  const holdsDump = async () => (await file.slice(0, 2 ** 20).text()).includes('*** IR Dump ');
  if (file.size > MAX_WORKSPACE_BYTES && (file.size > 2 * limits.dumpBytes || !(await holdsDump())))
    throw tooLarge('file');
  const text = await file.text();
  const binary = describeBinary(text);
  if (binary) throw new DocumentError(binary);
  return text;
}

export function writeWorkspace(document: LanewiseDocument, indent = 0): string {
  return JSON.stringify({ lanewise: FORMAT_VERSION, ...document }, null, indent);
}

const headerSchema = z.object({ lanewise: z.int().check(z.positive()) });

/** A file may have been written by hand, so its syntax error is passed on. */
export function parseJson(text: string, carrier: Carrier): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (carrier === 'link') throw damaged(carrier);
    throw new DocumentError(`This file is damaged, or is not JSON: ${(error as Error).message}`);
  }
}

/** Throws a `DocumentError`. */
export function readWorkspace(text: string, carrier: Carrier = 'file'): LanewiseDocument {
  const document = readOwnWorkspace(text, carrier);
  checkSourceSize(document.source, carrier);
  return document;
}

/** One that this browser saved. Its source may be past the limit: the user pasted it, and must get it back. */
export function readOwnWorkspace(text: string, carrier: Carrier = 'file'): LanewiseDocument {
  const json = parseJson(text, carrier);
  const header = headerSchema.safeParse(json);
  if (!header.success) throw new DocumentError(`This ${carrier} does not hold a Lanewise workspace.`);
  if (header.data.lanewise > FORMAT_VERSION) throw tooNew(carrier, header.data.lanewise);

  const parsed = documentSchema.safeParse(json);
  if (!parsed.success) {
    const field = parsed.error.issues[0].path.join('.');
    throw new DocumentError(`This ${carrier} is damaged: its field "${field}" is missing or has the wrong type.`);
  }

  return parsed.data;
}
