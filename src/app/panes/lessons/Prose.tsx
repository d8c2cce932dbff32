// biome-ignore-all lint/suspicious/noArrayIndexKey: the pieces of a text have nothing but their order
import type { ReactNode } from 'react';

/** A lesson's text. Paragraphs and `code` are its only markup, so a stranger's lesson stays text. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/\n\s*\n/).map((paragraph, index) => (
    <p key={index}>
      <Phrase text={paragraph} />
    </p>
  ));
}

export function Phrase({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((piece, at) => (at % 2 === 1 ? <code key={at}>{piece}</code> : piece));
}
