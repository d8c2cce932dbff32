import { memo, type ReactNode } from 'react';
import { type Language, tokenize } from '../../listing/tokens';
import { syntaxColours } from './syntax';

interface CodeProps {
  readonly text: string;
  readonly language: Language;
  /** Makes `tspan`s, for the inside of an SVG `text`. */
  readonly svg?: boolean;
}

/** Past this, a line is not coloured. */
const MAX_COLOURED_LENGTH = 2000;

/** One line, coloured. */
export const Code = memo(function Code({ text, language, svg }: CodeProps): ReactNode {
  if (text.length > MAX_COLOURED_LENGTH) return text;
  const parts: ReactNode[] = [];
  let plainFrom = 0;
  for (const { kind, start, text: token } of tokenize(text, language)) {
    if (!syntaxColours[kind]) continue;
    const colour = `var(${syntaxColours[kind]})`;
    parts.push(
      text.slice(plainFrom, start),
      svg ? (
        <tspan key={start} fill={colour}>
          {token}
        </tspan>
      ) : (
        <span key={start} style={{ color: colour }}>
          {token}
        </span>
      ),
    );
    plainFrom = start + token.length;
  }
  parts.push(text.slice(plainFrom));
  return parts;
});
