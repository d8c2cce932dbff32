import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { Box, Layout } from '../../worker/layout';

const MIN_ZOOM = 0.02;
const MAX_ZOOM = 4;
const MARGIN = 8;

/** Pans and zooms a frame's first child, by mouse, wheel and touch, and on request. */
export class Viewport {
  /** Once the user has moved it, it no longer fits itself to the graph. */
  hasMoved = false;
  private readonly behaviour = zoom<HTMLElement, unknown>().scaleExtent([MIN_ZOOM, MAX_ZOOM]).clickDistance(4);

  constructor(readonly frame: HTMLElement) {
    this.behaviour.on('zoom', ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (sourceEvent) this.hasMoved = true;
      (frame.firstElementChild as HTMLElement).style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    });
    select(frame).call(this.behaviour).on('dblclick.zoom', null);
  }

  zoomBy(factor: number): void {
    this.hasMoved = true;
    this.behaviour.scaleBy(select(this.frame), factor);
  }

  /** A graph that does not fit at the `least` zoom is shown from its first node. */
  fit(layout: Layout, least: number, most: number): void {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const fitting = Math.min((width - MARGIN) / layout.width, (height - MARGIN) / layout.height);
    const scale = Math.min(Math.max(fitting, least, MIN_ZOOM), most);
    const [first] = layout.nodes;
    const spare = width - layout.width * scale;
    const x = spare >= 0 ? spare / 2 : Math.min(Math.max(width / 2 - (first.x + first.width / 2) * scale, spare), 0);
    const y = Math.max((height - layout.height * scale) / 2, 0);
    this.behaviour.transform(select(this.frame), zoomIdentity.translate(x, y).scale(scale));
  }

  bringIntoView(box: Box): void {
    const { x, y, k } = zoomTransform(this.frame);
    const { clientWidth: width, clientHeight: height } = this.frame;
    const [left, top] = [box.x * k + x, box.y * k + y];
    if (left >= 0 && top >= 0 && left + box.width * k <= width && top + box.height * k <= height) return;
    this.hasMoved = true;
    const visibleHeight = Math.min(box.height, height / k - MARGIN);
    this.behaviour.translateTo(select(this.frame), box.x + box.width / 2, box.y + visibleHeight / 2);
  }
}
