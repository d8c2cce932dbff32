import type { ReactNode } from 'react';
import { loopFigures } from '../../listing/loop-figures';
import { useCompilerAnswer } from '../client/hooks';
import { followLines, hoverLines, sourceLines } from '../state/marks';
import { classes, counted } from '../ui/controls';
import { lanesInWords, stageName } from './words';
import './llvm.css';

/** The loops that a function has after one of LLVM's passes. */
export function StageLoops({ stage, defineLine }: { stage: string; defineLine: number }): ReactNode {
  const flow = useCompilerAnswer((compiler, subject) => compiler.controlFlow(subject, stage), [stage]);
  if (!flow) return null;
  const loops = loopFigures(flow);
  const title = `${counted(loops.length, 'loop')} after LLVM’s ${stageName(flow.stage)}`;
  return (
    <section className="llvm-loops" aria-label="Loops at LLVM’s stage">
      <strong>{title}</strong>
      <ul className="plain-list" onMouseLeave={() => hoverLines()}>
        {loops.map(({ header, depth, lines, lanes }) => {
          const place = sourceLines(lines.at(-1)?.origin, defineLine);
          return (
            <li key={header}>
              <button type="button" onMouseMove={() => hoverLines(place)} onClick={() => followLines(place, 'loops')}>
                <code>{header}</code>
                {flow.form === 'ir' && (
                  <span className={classes(lanes && 'good')}>{lanes ? lanesInWords(lanes) : 'scalar'}</span>
                )}
                <small>
                  {counted(lines.length, 'instruction')}
                  {depth > 1 && `, depth ${depth}`}
                </small>
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
