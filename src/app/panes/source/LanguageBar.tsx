import { FileCode } from 'lucide-react';
import type { ReactNode } from 'react';
import { languages, languageTitles } from '../../../clang/language';
import { changeSettings, useDocument } from '../../state/document';
import { chooseLanguage, editAsIr, useClangIr, useLanguage } from '../../state/language';
import { Button, Select, Toolbar } from '../../ui/controls';
import './language-bar.css';

const choices = languages.map((value) => ({ value, label: languageTitles[value] }));

export function LanguageBar(): ReactNode {
  const language = useLanguage();
  const cflags = useDocument(({ settings }) => settings.cflags ?? '');
  const hasIr = useClangIr() !== undefined;
  return (
    <Toolbar className="language-bar">
      <Select label="Language" value={language} choices={choices} onChange={chooseLanguage} />
      {language !== 'ir' && (
        <>
          <input
            className="field code spacer"
            aria-label="Compiler flags"
            title="Flags for clang, such as -ffast-math, -std=c23 or -DN=64"
            placeholder="Flags, such as -ffast-math"
            value={cflags}
            spellCheck={false}
            autoCapitalize="off"
            autoComplete="off"
            onChange={({ target }) => changeSettings({ cflags: target.value || undefined })}
          />
          <Button icon={FileCode} title="Make clang's IR the source" disabled={!hasIr} onClick={editAsIr}>
            Edit as IR
          </Button>
        </>
      )}
    </Toolbar>
  );
}
