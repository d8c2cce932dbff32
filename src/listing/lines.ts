import type { ListingLine } from '../compiler/pipeline/results';

export function withoutDirectives(lines: readonly ListingLine[], showDirectives = false): readonly ListingLine[] {
  return lines.filter((line) => showDirectives || !line.isDirective);
}

export function joinLines(lines: readonly ListingLine[]): string {
  return lines.map(({ text }) => `${text}\n`).join('');
}
