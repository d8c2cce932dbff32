import type { ReactNode } from 'react';
import { demangleSentence } from '../../listing/mangled-names';
import { useDemangle, useFunctionTitle } from '../state/names';

/** A sentence of the compiler's, in which backquotes surround the names of the source. */
export function Prose({ text }: { text: string }): ReactNode {
  return demangleSentence(text, useDemangle())
    .split(/`([^`]+)`/)
    .map((part, index) =>
      index % 2 === 0 ? (
        part
      ) : (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part is nothing but its place
        <code key={index} className="source-name">
          {part}
        </code>
      ),
    );
}

export function FunctionTitle({ name }: { name: string }): ReactNode {
  return useFunctionTitle()(name);
}
