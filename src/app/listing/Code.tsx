import { memo, type ReactNode } from 'react';
import { demangleIr, demangleText } from '../../listing/mangled-names';
import { type Language, tokenize } from '../../listing/tokens';
import { useDemangle } from '../state/names';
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
export const Code = memo(function Code({ text: written, language, svg }: CodeProps): ReactNode {
  const demangle = useDemangle();
  // Assembly has no quotes to hold a demangled name together, so its tokens are found first.
  const text = language === 'ir' ? demangleIr(written, demangle) : written;
  const shown = (part: string) => (language === 'ir' ? part : demangleText(part, demangle));
  if (text.length > MAX_COLOURED_LENGTH) return shown(text);
  const parts: ReactNode[] = [];
  let plainFrom = 0;
  for (const { kind, start, text: token } of tokenize(text, language)) {
    if (!syntaxColours[kind]) continue;
    const colour = `var(${syntaxColours[kind]})`;
    parts.push(
      shown(text.slice(plainFrom, start)),
      svg ? (
        <tspan key={start} fill={colour}>
          {shown(token)}
        </tspan>
      ) : (
        <span key={start} style={{ color: colour }}>
          {shown(token)}
        </span>
      ),
    );
    plainFrom = start + token.length;
  }
  parts.push(shown(text.slice(plainFrom)));
  return parts;
});
