import type { GlobalValue, Linkage } from '../module';
import { quoteText, spellName } from '../syntax';

/** The words that come first in a global's definition, each with a space before it. */
export function printLinkage({ kind, dsoLocal, visibility, dllStorage }: Linkage): string {
  const words = [kind !== 'external' && kind, dsoLocal && 'dso_local', visibility, dllStorage];
  return words.map((word) => (word ? ` ${word}` : '')).join('');
}

/** Section, comdat and alignment, each after `separator`. */
export function printPlacement({ name, linkage: { section, comdat, align } }: GlobalValue, separator: string): string {
  let text = '';
  if (section !== undefined) text += `${separator}section ${quoteText(section)}`;
  if (comdat !== undefined) text += `${separator}comdat${comdat === name ? '' : `($${spellName(comdat)})`}`;
  if (align) text += `${separator}align ${align}`;
  return text;
}
