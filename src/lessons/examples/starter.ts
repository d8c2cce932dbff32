import type { ClangLanguage } from '../../clang/language';
import type { DocumentDraft } from '../../document/document';
import { examples } from '.';
import { cVersionOf } from './c-versions';
import type { Example } from './example';

/** What takes the place of `ir` when the user chooses another language: its own C, if it is an example that has some. */
export function starterFor(language: ClangLanguage, ir: string): DocumentDraft {
  const same = language === 'c' ? examples.find(({ document }) => document.source === ir) : undefined;
  const first = examples.find(({ document }) => document.settings?.language === language) as Example;
  return (same && cVersionOf(same)) ?? first.document;
}
