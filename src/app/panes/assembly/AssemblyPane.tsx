import { Copy, Crosshair, Download, Ellipsis, Pin, X } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { joinLines, withoutDirectives } from '../../../listing/lines';
import type { MarkedLine } from '../../../worker/loop-marks';
import type { MarkedResult } from '../../../worker/protocol';
import { Listing } from '../../listing/Listing';
import { toggleView, useDocument } from '../../state/document';
import { markEditorLines } from '../../state/marks';
import { focusTarget, pinBaseline, toggleTarget } from '../../state/pipeline';
import { targetTitle, useCompilation } from '../../state/results';
import { exportAssembly } from '../../storage/exports';
import { copy } from '../../storage/files';
import { Button, counted, Toolbar } from '../../ui/controls';
import { Menu, MenuHeading, MenuItem } from '../../ui/overlays';
import { NoFunction, NotCompiled, ResultBanners } from '../../ui/ResultState';
import './assembly.css';

export function AssemblyPane(): ReactNode {
  const compilation = useCompilation();
  const columns = useRef<HTMLDivElement>(null);
  const count = compilation?.targets.length ?? 0;
  const countBefore = useRef(count);
  useEffect(() => {
    if (count === countBefore.current + 1) columns.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
    countBefore.current = count;
  }, [count]);
  if (!compilation) return <NoFunction />;
  const { targets, results, settings } = compilation;
  return (
    <div ref={columns} className="assembly-columns">
      {targets.map((target, index) => (
        <section key={target} className="pane" aria-label={`Assembly: ${target}`}>
          {results[index] ? (
            <Column result={results[index]} isFocus={target === settings.target} isAlone={targets.length === 1} />
          ) : (
            <NoFunction />
          )}
        </section>
      ))}
    </div>
  );
}

/** The assembly's own comment on a loop's header is too long for a column, and does not say which loop is hot. */
function withShortLoopNote(line: MarkedLine): MarkedLine {
  if (!line.block || !line.loop) return line;
  const kind = line.loop.isHot ? 'hot loop' : 'loop';
  return { ...line, text: line.text.replace(/(?:(%\S+): )?loop header, depth \d+$/, `${kind} $1`) };
}

interface ColumnProps {
  readonly result: MarkedResult;
  readonly isFocus: boolean;
  readonly isAlone: boolean;
}

function Column({ result, isFocus, isAlone }: ColumnProps): ReactNode {
  const { target, assembly } = result;
  const showDirectives = useDocument(({ view }) => view.showDirectives);
  const lines = useMemo(
    () => withoutDirectives(assembly, showDirectives).map(withShortLoopNote),
    [assembly, showDirectives],
  );
  const instructions = assembly.filter(({ id }) => id !== undefined);
  const inHotLoop = instructions.filter(({ loop }) => loop?.isHot).length;
  const hotLoopStart = lines.findIndex(({ loop }) => loop?.isHot);
  const [returns, setReturns] = useState(0);
  const returnToHotLoop = () => {
    markEditorLines([]);
    setReturns(returns + 1);
  };
  const title = targetTitle(target);
  const isDump = useCompilation()?.continuesFrom !== undefined;
  const hasIntelSyntax = useCompilation()?.catalogue.targets.find(({ name }) => name === target)?.hasIntelSyntax;
  const isIntel = useDocument(({ view }) => view.intelSyntax ?? false);
  return (
    <>
      <Toolbar>
        {isAlone ? (
          <strong className="assembly-target truncate" title={target}>
            {title}
            {isDump && ', by Lanewise'}
          </strong>
        ) : (
          <Button
            icon={isFocus ? Crosshair : undefined}
            aria-pressed={isFocus}
            title={isFocus ? `The other panes show ${target}` : `Show ${target} in the other panes`}
            onClick={() => focusTarget(target)}
          >
            {title}
          </Button>
        )}
        <span className="spacer" />
        {hasIntelSyntax && (
          <Button aria-pressed={isIntel} label="Intel syntax" onClick={() => toggleView('intelSyntax')}>
            Intel
          </Button>
        )}
        {isFocus && <Button icon={Pin} label="Pin as baseline" onClick={pinBaseline} />}
        <Menu name={`${title} actions`} button={{ icon: Ellipsis, label: 'Copy, download and more' }}>
          <MenuItem checked={showDirectives} onSelect={() => toggleView('showDirectives')}>
            Show directives
          </MenuItem>
          <MenuItem icon={Copy} onSelect={() => copy(joinLines(lines), 'The function')}>
            Copy this function as shown
          </MenuItem>
          <hr />
          <MenuHeading>Whole module</MenuHeading>
          {[true, false].map((directives) => (
            <MenuItem
              key={`${directives}`}
              icon={Copy}
              onSelect={() => exportAssembly('clipboard', directives, target)}
            >
              Copy {directives ? 'with' : 'without'} directives
            </MenuItem>
          ))}
          {[true, false].map((directives) => (
            <MenuItem key={`${directives}`} icon={Download} onSelect={() => exportAssembly('file', directives, target)}>
              Download {directives ? 'with' : 'without'} directives
            </MenuItem>
          ))}
          {!isAlone && (
            <>
              <hr />
              <MenuItem icon={X} onSelect={() => toggleTarget(target)}>
                Remove this column
              </MenuItem>
            </>
          )}
        </Menu>
      </Toolbar>
      <ResultBanners />
      {result.compiled ? (
        <>
          <Listing
            label={`Instructions for ${title}`}
            lines={lines}
            defineLine={result.line}
            language="machine"
            target={target}
            subject={`${result.name} ${returns} ${hotLoopStart < 0}`}
            start={hotLoopStart}
          />
          <div className="assembly-count muted">
            <span>{counted(instructions.length, 'instruction')}</span>
            {inHotLoop > 0 && (
              <Button title="Go to the loop that is likely to run most" onClick={returnToHotLoop}>
                {inHotLoop} in the hot loop
              </Button>
            )}
          </div>
        </>
      ) : (
        <NotCompiled result={result} />
      )}
    </>
  );
}
