/** A document's source as clang is given it. */
import type { Translation, WrittenSource } from '../compiler/pipeline/results';
import type { LanewiseDocument } from '../document/document';
import { defaultFileName } from './language';

/** Undefined for IR. */
export function writtenSource({
  source,
  settings,
}: Pick<LanewiseDocument, 'source' | 'settings'>): WrittenSource | undefined {
  const { language = 'ir', cflags = '' } = settings;
  return language === 'ir' ? undefined : { language, file: defaultFileName(language), text: source, flags: cflags };
}

export function translationKey({ language, flags, text }: WrittenSource, target: string): string {
  return `${target} ${language} ${JSON.stringify(flags.trim())}\n${text}`;
}

/** By `translationKey`. */
export type ShippedIr = Readonly<Record<string, Translation>>;
