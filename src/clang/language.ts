/** The languages that a source may be in. */
import { foreignLanguage } from '../compiler/ir/reader/foreign';
import { isDump } from '../dumps/recognise';

export const languages = ['ir', 'c', 'c++'] as const;
export type Language = (typeof languages)[number];
/** Those that go through clang. */
export type ClangLanguage = Exclude<Language, 'ir'>;

export const languageTitles: Readonly<Record<Language, string>> = { ir: 'LLVM IR', c: 'C', 'c++': 'C++' };

/** The first is the usual one. */
export const extensions: Readonly<Record<Language, readonly string[]>> = {
  ir: ['.ll'],
  c: ['.c', '.h', '.i'],
  'c++': ['.cpp', '.cc', '.cxx', '.c++', '.C', '.hpp', '.hh', '.hxx', '.ii'],
};

export function languageOfFile(name: string): Language | undefined {
  const named = (text: string) => languages.find((each) => extensions[each].some((end) => text.endsWith(end)));
  return named(name) ?? named(name.toLowerCase());
}

/** Bare, or in Apple's wrapper. */
export function isBitcode(bytes: Uint8Array): boolean {
  return ['66,67,192,222', '222,192,23,11'].includes(bytes.subarray(0, 4).join());
}

/** For a source that is in no file. */
export const defaultFileName = (language: Language): string => `source${extensions[language][0]}`;

export function looksLikeIr(text: string): boolean {
  return /^[ \t]*((define|declare)\s.*@|target (triple|datalayout)|; ModuleID|[@%][\w.]+ = )/m.test(
    text.slice(0, 20_000),
  );
}

function recognise(text: string): Language | undefined {
  if (looksLikeIr(text) || isDump(text)) return 'ir';
  const id = foreignLanguage(text)?.id;
  return id === 'c' || id === 'c++' ? id : undefined;
}

/**
 * The language of a text that has replaced `old`. It changes only when the look of the text does, so a choice that the
 * user made against the look stands. Most C is C++ too, so C++ gives way only to what C alone has.
 */
export function languageAfterEdit(language: Language, old: string, text: string): Language {
  const seen = recognise(text);
  if (seen === undefined || seen === language || seen === recognise(old)) return language;
  return language === 'c++' && seen === 'c' && !/\*\s*restrict\b|\b_(Generic|Bool)\b/.test(text) ? language : seen;
}
