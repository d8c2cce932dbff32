import type { ReactNode } from 'react';

/** One of our own descriptions, in which `backticks` mark code, as the manual needs. */
export function WithCode({ text }: { text: string }): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: a part is nothing but its place
  return text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** The same for a tooltip. */
export function withoutBackticks(text: string | undefined): string | undefined {
  return text?.replaceAll('`', '');
}
