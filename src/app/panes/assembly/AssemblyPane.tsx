import { Copy, Crosshair, Download, Ellipsis, Pin, X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { joinLines, withoutDirectives } from '../../../listing/lines';
import type { FunctionResult } from '../../../worker/protocol';
import { Listing } from '../../listing/Listing';
import { toggleView, useDocument } from '../../state/document';
import { focusTarget, pinBaseline, toggleTarget } from '../../state/pipeline';
import { useCompilation } from '../../state/results';
import { exportAssembly } from '../../storage/exports';
import { copy } from '../../storage/files';
import { Button, counted, Toolbar } from '../../ui/controls';
import { Menu, MenuHeading, MenuItem } from '../../ui/overlays';
import { NoFunction, NotCompiled, ResultBanners } from '../../ui/ResultState';
import './assembly.css';

export function AssemblyPane(): ReactNode {
  const compilation = useCompilation();
  if (!compilation) return <NoFunction />;
  const { targets, results, settings } = compilation;
  return (
    <div className="assembly-columns">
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

interface ColumnProps {
  readonly result: FunctionResult;
  readonly isFocus: boolean;
  readonly isAlone: boolean;
}

function Column({ result, isFocus, isAlone }: ColumnProps): ReactNode {
  const { target, assembly } = result;
  const showDirectives = useDocument(({ view }) => view.showDirectives);
  const lines = useMemo(() => withoutDirectives(assembly, showDirectives), [assembly, showDirectives]);
  const instructions = assembly.filter(({ id }) => id !== undefined).length;
  return (
    <>
      <Toolbar>
        {isAlone ? (
          <strong className="assembly-target truncate">{target}</strong>
        ) : (
          <Button
            icon={isFocus ? Crosshair : undefined}
            aria-pressed={isFocus}
            title={isFocus ? 'The pass list shows this target' : 'Show this target in the pass list'}
            onClick={() => focusTarget(target)}
          >
            {target}
          </Button>
        )}
        <span className="spacer" />
        {isFocus && <Button icon={Pin} label="Pin as baseline" onClick={pinBaseline} />}
        <Menu name={`${target} actions`} button={{ icon: Ellipsis, label: 'Copy, download and more' }}>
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
            label={`Instructions for ${target}`}
            lines={lines}
            defineLine={result.line}
            language="machine"
            target={target}
            subject={result.name}
          />
          <div className="assembly-count muted">{counted(instructions, 'instruction')}</div>
        </>
      ) : (
        <NotCompiled result={result} />
      )}
    </>
  );
}
