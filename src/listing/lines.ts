import type { ListingLine } from '../compiler/pipeline/results';

export function withoutDirectives<Line extends ListingLine>(
  lines: readonly Line[],
  showDirectives = false,
): readonly Line[] {
  return lines.filter((line) => showDirectives || !line.isDirective);
}

export function joinLines(lines: readonly ListingLine[]): string {
  return lines.map(({ text }) => `${text}\n`).join('');
}
