import { type ReactNode, useMemo } from 'react';
import * as z from 'zod/mini';
import { type Demangle, demangleIr, demangleText } from '../../../listing/mangled-names';
import type { ControlFlow, ControlFlowBlock } from '../../../worker/protocol';
import { useCompilerAnswer } from '../../client/hooks';
import { Graph } from '../../graph/Graph';
import type { GraphModel, GraphNode } from '../../graph/model';
import { clip, NodeBox, NodeText, sizeForText } from '../../graph/shapes';
import { Code } from '../../listing/Code';
import { selectStage } from '../../state/document';
import { sourceLines } from '../../state/marks';
import { useDemangle } from '../../state/names';
import { usePaneState } from '../../state/pane-state';
import { stagesToOffer, useCompilation, useFocusResult, useSelectedStage } from '../../state/results';
import { counted, Empty, plainChoices, Segmented, Select, Toolbar } from '../../ui/controls';
import { NoFunction, ResultBanners } from '../../ui/ResultState';

const detailSchema = z.enum(['code', 'names']);
const details = [
  { value: 'code', label: 'Code' },
  { value: 'names', label: 'Names' },
] as const;

const MAX_LINES = 14;
const MAX_COLUMNS = 52;
/** With more blocks than this, code would be too small to read and slow to draw. */
const MAX_BLOCKS_WITH_CODE = 120;

export default function ControlFlowPane(): ReactNode {
  const stage = useSelectedStage();
  const stages = useCompilation()?.stages ?? [];
  const result = useFocusResult();
  const [detail, setDetail] = usePaneState('control-flow', detailSchema, 'code');
  const flow = useCompilerAnswer(
    async (compiler, subject) => ({ ...(await compiler.controlFlow(subject, stage)), function: subject.function }),
    [stage],
  );
  const demangle = useDemangle();
  const defineLine = result?.line ?? 0;
  const model = useMemo(
    () => flow && modelOf(flow, defineLine, detail === 'code', demangle),
    [flow, defineLine, detail, demangle],
  );
  if (!flow || !model) return <NoFunction />;

  return (
    <>
      <Toolbar>
        <Select
          label="Stage"
          value={flow.stage}
          choices={plainChoices(stagesToOffer(stages, flow.stage))}
          onChange={selectStage}
        />
        <span className="muted truncate spacer">
          {counted(flow.blocks.length, 'block')}, {counted(flow.loops.length, 'loop')}
        </span>
        <Segmented label="Detail" value={detail} choices={details} onChange={setDetail} />
      </Toolbar>
      <ResultBanners />
      {flow.blocks.length === 0 ? (
        <Empty title="No blocks at this stage" />
      ) : (
        <Graph label={`Blocks of ${flow.function} after ${flow.stage}`} model={model} />
      )}
    </>
  );
}

function modelOf(
  { blocks, loops, form }: ControlFlow,
  defineLine: number,
  wantsCode: boolean,
  demangle: Demangle,
): GraphModel {
  // Before the text is measured and clipped.
  const plain = (text: string) =>
    (form === 'ir' ? demangleIr : demangleText)(text.trim().replaceAll('\t', ' '), demangle);
  const showsCode = wantsCode && blocks.length <= MAX_BLOCKS_WITH_CODE;
  const nodeOf = (block: ControlFlowBlock, index: number): GraphNode => {
    const code = showsCode ? excerpt(block.lines.map(({ text }) => plain(text))) : [];
    const name = clip(demangleText(block.name, demangle), MAX_COLUMNS);
    const size = sizeForText([name, ...code]);
    return {
      id: String(index),
      label: `${block.name}, ${counted(block.lines.length, 'line')}`,
      frame: block.loop?.toString(),
      lines: [...new Set(block.lines.flatMap(({ origin }) => sourceLines(origin, defineLine)))],
      ...size,
      content: (
        <>
          <NodeBox {...size} />
          <NodeText fontWeight={700}>{name}</NodeText>
          {code.map((text, row) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a line is nothing but its row
            <NodeText key={row} row={row + 1}>
              <Code text={text} language={form} svg />
            </NodeText>
          ))}
        </>
      ),
    };
  };
  const parents = new Map(loops.map(({ header, parent }) => [header, parent]));
  const isBackEdge = (from: number, to: number) => {
    let loop = blocks[from].loop;
    while (loop !== undefined && loop !== to) loop = parents.get(loop);
    return loop === to;
  };
  return {
    nodes: blocks.map(nodeOf),
    edges: blocks.flatMap(({ successors }, from) =>
      successors.map((to) => ({
        from: String(from),
        to: String(to),
        ...(isBackEdge(from, to) && { dashed: true, colour: 'var(--accent)', description: 'back edge' }),
      })),
    ),
    frames: loops.map(({ header, parent }) => ({
      id: String(header),
      parent: parent?.toString(),
      label: `loop ${clip(blocks[header].name, 20)}`,
    })),
  };
}

/** A long block shows its start and its end, which has the branch. */
function excerpt(lines: readonly string[]): string[] {
  const hidden = lines.length - MAX_LINES + 1;
  const kept = hidden > 1 ? lines.toSpliced(MAX_LINES - 4, hidden, `; ${hidden} more lines`) : lines;
  return kept.map((line) => clip(line, MAX_COLUMNS));
}
