/** A graph with pan and zoom, keyboard use, a text view and SVG export. It fills the rest of its pane. */
import { ImageDown, List, Minus, Plus, Scan } from 'lucide-react';
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { followLines, hoverLines, onFollow, overlaps } from '../state/marks';
import { useFontScale } from '../state/preferences';
import { download } from '../storage/files';
import { fileStem } from '../storage/title';
import { Banner, Button, Empty } from '../ui/controls';
import { Drawing } from './Drawing';
import { standaloneSvg } from './export-svg';
import { GraphText } from './GraphText';
import type { GraphModel, GraphNode } from './model';
import { neighbour } from './navigation';
import { type Drawn, useLayout } from './use-layout';
import { Viewport } from './viewport';
import './graph.css';

export interface GraphProps {
  /** Its accessible name and the name of its export, such as "Blocks of saxpy". A new name refits the view. */
  readonly label: string;
  readonly model: GraphModel;
  /** Without a node when the choice is taken back. */
  onSelect?(node: GraphNode | undefined): void;
}

export function Graph({ label, model, onSelect }: GraphProps): ReactNode {
  const drawn = useLayout(model);
  const [wantsText, setWantsText] = useState(false);
  const choose = (node: GraphNode | undefined) => {
    followLines(node?.lines ?? [], label);
    onSelect?.(node);
  };
  const textSwitch = (
    <Button icon={List} label="Show as text" aria-pressed={wantsText} onClick={() => setWantsText(!wantsText)} />
  );

  if (!drawn) return <Empty title="Laying out…" />;
  if (drawn !== 'failed' && !wantsText) {
    return (
      <Canvas label={label} drawn={drawn} onChoose={choose}>
        {textSwitch}
      </Canvas>
    );
  }
  return (
    <div className="graph">
      {drawn === 'failed' && <Banner>This graph is too large or too tangled to draw, so here it is as text.</Banner>}
      <GraphText label={label} model={model} onSelect={choose} />
      {drawn !== 'failed' && <div className="graph-tools">{textSwitch}</div>}
    </div>
  );
}

/** A graph opens no smaller than this, because unreadable boxes tell nothing. */
const LEAST_OPENING_ZOOM = 0.62;
const MOST_FITTING_ZOOM = 1.5;
const ZOOM_STEP = 1.25;

interface CanvasProps {
  readonly label: string;
  readonly drawn: Drawn;
  /** More tools. */
  readonly children: ReactNode;
  onChoose(node: GraphNode | undefined): void;
}

function Canvas({ label, drawn, children, onChoose }: CanvasProps): ReactNode {
  const { model, layout } = drawn;
  const [viewport, setViewport] = useState<Viewport>();
  const [selected, setSelected] = useState<string>();
  const attach = useCallback((frame: HTMLElement | null) => setViewport(frame ? new Viewport(frame) : undefined), []);
  const drawing = useRef<SVGSVGElement>(null);
  const fontScale = useFontScale();

  // biome-ignore lint/correctness/useExhaustiveDependencies: another graph forgets the user's pan and zoom
  useLayoutEffect(() => {
    if (viewport) viewport.hasMoved = false;
  }, [viewport, label]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: and is fitted, also if its layout is the same
  useLayoutEffect(() => {
    if (!viewport || layout.nodes.length === 0) return;
    const fit = () =>
      viewport.hasMoved || viewport.fit(layout, LEAST_OPENING_ZOOM * fontScale, MOST_FITTING_ZOOM * fontScale);
    const resizing = new ResizeObserver(fit);
    resizing.observe(viewport.frame);
    return () => resizing.disconnect();
  }, [viewport, layout, label, fontScale]);
  useEffect(() =>
    onFollow(label, (followed) => {
      setSelected(undefined);
      const index = model.nodes.findIndex(({ lines }) => overlaps(lines ?? [], followed));
      if (index >= 0) viewport?.bringIntoView(layout.nodes[index]);
    }),
  );

  const zoomIn = () => viewport?.zoomBy(ZOOM_STEP);
  const zoomOut = () => viewport?.zoomBy(1 / ZOOM_STEP);
  const fitWhole = () => viewport?.fit(layout, 0, MOST_FITTING_ZOOM * fontScale);
  const exportSvg = () =>
    drawing.current && download(`${fileStem(label)}.svg`, standaloneSvg(drawing.current), 'image/svg+xml');
  const choose = (node: GraphNode | undefined) => {
    setSelected(node?.id);
    onChoose(node);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Escape') choose(undefined);
    const zoom = { '+': zoomIn, '=': zoomIn, '-': zoomOut, '0': fitWhole }[event.key];
    const next = neighbour(drawn, selected, event.key);
    if (zoom || next !== undefined) event.preventDefault();
    zoom?.();
    if (next === undefined) return;
    choose(model.nodes[next]);
    viewport?.bringIntoView(layout.nodes[next]);
  };
  const nodeAt = (event: MouseEvent) => {
    const element = (event.target as Element).closest<SVGElement>('[data-node]');
    return element ? model.nodes[Number(element.dataset.node)] : undefined;
  };

  return (
    <div className="graph">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the events are those of the drawing inside */}
      <div
        ref={attach}
        className="graph-viewport"
        onKeyDown={onKeyDown}
        onMouseMove={(event) => hoverLines(nodeAt(event)?.lines)}
        onMouseLeave={() => hoverLines()}
        onClick={(event) => {
          const node = nodeAt(event);
          if (node || selected !== undefined) choose(node?.id === selected ? undefined : node);
          drawing.current?.focus({ preventScroll: true });
        }}
      >
        <Drawing ref={drawing} drawn={drawn} label={label} selected={selected} />
      </div>
      <div className="graph-tools">
        <Button icon={Minus} label="Zoom out" onClick={zoomOut} />
        <Button icon={Plus} label="Zoom in" onClick={zoomIn} />
        <Button icon={Scan} label="Fit to view" onClick={fitWhole} />
        <Button icon={ImageDown} label="Export as SVG" onClick={exportSvg} />
        {children}
      </div>
    </div>
  );
}
