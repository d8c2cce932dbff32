import type { ReactNode, Ref } from 'react';
import { Code } from '../../listing/Code';
import { setSource, useDocument } from '../../state/document';
import { followLines, useMarkedLines } from '../../state/marks';
import { splitLines } from '../../state/source-text';
import { classes } from '../../ui/controls';

/**
 * A text area over a coloured copy of its text. It stands in until Monaco has loaded, and stays on a phone, where
 * the browser's own selection and keyboard work better.
 */
export function PlainEditor({ ref }: { ref: Ref<HTMLTextAreaElement> }): ReactNode {
  const source = useDocument((document) => document.source);
  const marked = useMarkedLines();
  return (
    <div className="scroll-area">
      <div className="plain-editor code">
        <div aria-hidden="true">
          {splitLines(source).map((text, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a line is nothing but its number
            <div key={index} className={classes(marked.includes(index + 1) && 'source-marked')}>
              <Code text={text || ' '} language="ir" />
            </div>
          ))}
        </div>
        <textarea
          ref={ref}
          aria-label="LLVM IR"
          value={source}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          onChange={(event) => setSource(event.target.value)}
          onClick={({ currentTarget: { value, selectionStart } }) =>
            followLines([value.slice(0, selectionStart).split('\n').length], 'source')
          }
        />
      </div>
    </div>
  );
}
