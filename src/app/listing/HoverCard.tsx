import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { describeIr } from '../../listing/ir-reference';
import { irLaneFlow, type LaneFlow } from '../../listing/lane-flow';
import { tokenize } from '../../listing/tokens';
import { askCompiler } from '../client/compiler';
import { ignoreCancelled } from '../client/worker-queue';
import { useResults } from '../state/results';
import { placeBeside } from '../ui/overlays';
import type { Anchor, Explained } from './explain';
import { LaneDiagram } from './LaneDiagram';

/** What an instruction does, and for a vector one, where its lanes go. */
export default function HoverCard({ line, anchor }: { line: Explained; anchor: Anchor }): ReactNode {
  const card = useRef<HTMLDivElement>(null);
  const flow = useLaneFlow(line);
  const about = useMemo(() => {
    if (line.language === 'ir') return describeIr(line.text);
    const name = tokenize(line.text, 'machine').find(({ kind }) => kind === 'opcode')?.text;
    return line.doc === undefined ? undefined : { name, doc: line.doc };
  }, [line]);
  useLayoutEffect(() => {
    if (card.current) placeBeside(card.current, anchor);
  });
  if (!about) return null;
  return (
    <div ref={card} className="hover-card" role="tooltip">
      <p>
        <strong className="code">{about.name}</strong> {about.doc}
      </p>
      {flow && <LaneDiagram flow={flow} />}
    </div>
  );
}

function useLaneFlow({ text, language, vector, target }: Explained): LaneFlow | undefined {
  const [probed, setProbed] = useState<LaneFlow>();
  useEffect(() => {
    const { shown } = useResults.getState();
    if (!vector || !shown || !target) return;
    const asking = new AbortController();
    askCompiler(shown, (compiler) => compiler.laneFlow(target, vector), { signal: asking.signal }).then(
      setProbed,
      ignoreCancelled,
    );
    return () => asking.abort();
  }, [vector, target]);
  return language === 'ir' ? irLaneFlow(text) : vector && probed;
}
