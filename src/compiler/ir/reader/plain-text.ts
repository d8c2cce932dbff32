/** What editors and terminals add to a text. Taking it out moves columns, but never lines. */

/** Colours and other control sequences, the choice of a character set, and titles and hyperlinks. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: each starts with the escape character
const TERMINAL_CODE = /\u001B(?:\[[0-?]*[@-~]|[()][\dA-Z]|\][^\n\u0007\u001B]*(?:\u0007|\u001B\\))/g;

/** Without a byte-order mark, and with `\n` for every line end. */
export function withPlainLines(source: string): string {
  return source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

export function withoutTerminalCodes(text: string): string {
  return text.replace(TERMINAL_CODE, '');
}

/**
 * Takes an index in a line as it was read to the same place in the line as it was written. Reading drops terminal
 * codes and may quote names, and a place between two such names has no answer.
 */
export function writtenIndex(written: string, read: string, index: number): number | undefined {
  const [plain, seen] = [withoutTerminalCodes(written), read].map((line) => line.replaceAll('\u00A0', ' '));
  let place: number;
  if (plain.startsWith(seen.slice(0, index))) place = index;
  else if (plain.endsWith(seen.slice(index))) place = plain.length - (seen.length - index);
  else return undefined;
  for (const code of written.matchAll(TERMINAL_CODE)) if (code.index < place) place += code[0].length;
  return place;
}
