/** A graph with pan and zoom, keyboard use, a text view and SVG export. It fills the rest of its pane. */
import { ReactFlow, ReactFlowProvider, useReactFlow, ViewportPortal } from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { ImageDown, List, Minus, Plus, Scan } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import type { Box } from '../../worker/layout';
import { useDocument } from '../state/document';
import { followLines, hoverLines, overlaps, useMarks } from '../state/marks';
import { useFontScale, useTheme } from '../state/preferences';
import { download } from '../storage/files';
import { fileStem } from '../storage/title';
import { Banner, Button, Empty } from '../ui/controls';
import { Drawing } from './Drawing';
import { standaloneSvg } from './export-svg';
import { GraphText } from './GraphText';
import type { GraphModel, GraphNode } from './model';
import { neighbour } from './navigation';
import { type Drawn, useLayout } from './use-layout';
import './graph.css';

export interface GraphProps {
  /** Its accessible name and the name of its export, such as "Control flow of saxpy". A new name refits the view. */
  readonly label: string;
  readonly model: GraphModel;
  onSelect?(node: GraphNode): void;
}

export function Graph(props: GraphProps): ReactNode {
  return (
    <ReactFlowProvider>
      <GraphView {...props} />
    </ReactFlowProvider>
  );
}

/** A graph opens no smaller than this, from its top, because unreadable boxes tell nothing. */
const LEAST_OPENING_ZOOM = 0.62;
const MIN_ZOOM = 0.02;
const MARGIN = 8;

function GraphView({ label, model, onSelect }: GraphProps): ReactNode {
  const flow = useReactFlow();
  const layout = useLayout(model);
  const drawn = layout === 'failed' ? undefined : layout;
  const [wantsText, setWantsText] = useState(false);
  const [selected, setSelected] = useState<string>();
  const [isReady, setReady] = useState(false);
  const frame = useRef<HTMLDivElement>(null);
  const drawing = useRef<SVGSVGElement>(null);
  const hasMoved = useRef(false);
  const idPrefix = useId();
  const fontScale = useFontScale();
  const theme = useTheme();
  const showsText = wantsText || layout === 'failed';

  const fit = (leastZoom: number) => {
    if (!drawn || !frame.current) return;
    const [width, height] = [frame.current.clientWidth, frame.current.clientHeight];
    const fitting = Math.min((width - MARGIN) / drawn.layout.width, (height - MARGIN) / drawn.layout.height);
    const zoom = Math.min(Math.max(fitting, leastZoom), 1.1 * fontScale);
    const firstCentre = (drawn.layout.nodes[0]?.x ?? 0) + (drawn.layout.nodes[0]?.width ?? 0) / 2;
    const spare = width - drawn.layout.width * zoom;
    const x = spare >= 0 ? spare / 2 : Math.min(Math.max(width / 2 - firstCentre * zoom, spare), 0);
    void flow.setViewport({ x, y: Math.max((height - drawn.layout.height * zoom) / 2, 0), zoom });
  };
  const bringIntoView = (box: Box) => {
    const { x, y, zoom } = flow.getViewport();
    const [width, height] = [frame.current?.clientWidth ?? 0, frame.current?.clientHeight ?? 0];
    const [left, top] = [box.x * zoom + x, box.y * zoom + y];
    if (left >= 0 && top >= 0 && left + box.width * zoom <= width && top + box.height * zoom <= height) return;
    void flow.setCenter(box.x + box.width / 2, box.y + Math.min(box.height, height / zoom - MARGIN) / 2, { zoom });
  };
  const choose = (node: GraphNode) => {
    setSelected(node.id);
    followLines(node.lines ?? [], label);
    onSelect?.(node);
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: another graph forgets the user's pan and zoom
  useEffect(() => {
    hasMoved.current = false;
  }, [label]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `fit` reads only what is listed
  useEffect(() => {
    if (!isReady || !frame.current) return;
    const resizing = new ResizeObserver(() => hasMoved.current || fit(LEAST_OPENING_ZOOM * fontScale));
    resizing.observe(frame.current);
    return () => resizing.disconnect();
  }, [drawn?.layout, isReady, label, fontScale]);
  useEffect(() =>
    useMarks.subscribe(({ reveal }, before) => {
      if (reveal === before.reveal || reveal.from === label || !drawn) return;
      setSelected(undefined);
      const followed = useDocument.getState().selection.lines ?? [];
      const index = drawn.model.nodes.findIndex(({ lines }) => overlaps(lines ?? [], followed));
      if (index >= 0) bringIntoView(drawn.layout.nodes[index]);
    }),
  );

  const byHand = (move: () => unknown) => () => {
    hasMoved.current = true;
    move();
  };
  const [zoomIn, zoomOut, fitWhole] = [byHand(flow.zoomIn), byHand(flow.zoomOut), byHand(() => fit(MIN_ZOOM))];
  const onKeyDown = (event: KeyboardEvent) => {
    if (!drawn || event.target !== drawing.current || event.altKey || event.ctrlKey || event.metaKey) return;
    const zoom = { '+': zoomIn, '=': zoomIn, '-': zoomOut, '0': fitWhole }[event.key];
    const next = neighbour(drawn, selected, event.key);
    if (zoom || next !== undefined) event.preventDefault();
    zoom?.();
    if (next === undefined) return;
    choose(drawn.model.nodes[next]);
    bringIntoView(drawn.layout.nodes[next]);
  };
  const isShown = (id: string | undefined, shown: Drawn) => shown.model.nodes.some((node) => node.id === id);
  const nodeAt = (event: MouseEvent) => {
    const element = (event.target as Element).closest<SVGElement>('[data-node]');
    return element ? drawn?.model.nodes[Number(element.dataset.node)] : undefined;
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the events are those of the drawing inside
    <div
      ref={frame}
      className="graph"
      onKeyDown={onKeyDown}
      onMouseMove={(event) => hoverLines(nodeAt(event)?.lines)}
      onMouseLeave={() => hoverLines()}
      onClick={(event) => {
        const node = nodeAt(event);
        if (!node) return;
        choose(node);
        drawing.current?.focus({ preventScroll: true });
      }}
    >
      {layout === 'failed' && <Banner>This graph is too large or too tangled to draw, so here it is as text.</Banner>}
      {showsText && <GraphText label={label} model={model} onSelect={choose} />}
      {!showsText && !drawn && <Empty title="Laying out…" />}
      {!showsText && drawn && (
        <ReactFlow
          aria-label={`${label}, pan and zoom`}
          minZoom={MIN_ZOOM}
          maxZoom={4}
          forceColorMode={theme}
          zoomOnDoubleClick={false}
          panActivationKeyCode={null}
          deleteKeyCode={null}
          proOptions={{ hideAttribution: true }}
          onInit={() => setReady(true)}
          onMoveStart={(event) => {
            if (event) hasMoved.current = true;
          }}
        >
          <ViewportPortal>
            <Drawing
              ref={drawing}
              drawn={drawn}
              idPrefix={idPrefix}
              label={label}
              selected={isShown(selected, drawn) ? selected : undefined}
            />
          </ViewportPortal>
        </ReactFlow>
      )}
      {drawn && (
        <div className="graph-tools">
          {!showsText && (
            <>
              <Button icon={Minus} label="Zoom out" onClick={zoomOut} />
              <Button icon={Plus} label="Zoom in" onClick={zoomIn} />
              <Button icon={Scan} label="Fit to view" onClick={fitWhole} />
              <Button
                icon={ImageDown}
                label="Export as SVG"
                onClick={() =>
                  drawing.current && download(`${fileStem(label)}.svg`, standaloneSvg(drawing.current), 'image/svg+xml')
                }
              />
            </>
          )}
          <Button
            icon={List}
            label="Show as text"
            aria-pressed={wantsText}
            onClick={() => {
              setWantsText(!wantsText);
              setReady(false);
            }}
          />
        </div>
      )}
    </div>
  );
}
