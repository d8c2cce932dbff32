import { useEffect, useMemo, useState } from 'react';
import type { Layout, LayoutRequest, layOut } from '../../worker/layout';
import { ignoreCancelled, WorkerQueue } from '../client/worker-queue';
import type { GraphModel } from './model';

const queue = new WorkerQueue<{ layOut: typeof layOut }>(
  () => new Worker(new URL('../../worker/layout.worker.ts', import.meta.url), { type: 'module' }),
);

/** A larger graph takes minutes to lay out, and nobody could read it. */
const MAX_DRAWN_NODES = 1500;

export interface Drawn {
  readonly model: GraphModel;
  readonly layout: Layout;
}

/** The last graph stays, with its own layout, until the next is laid out. */
export function useLayout(model: GraphModel): Drawn | 'failed' | undefined {
  const request = useMemo(() => JSON.stringify(layoutRequest(model)), [model]);
  const [done, setDone] = useState<{ request: string; layout: Layout | undefined }>();
  const [drawn, setDrawn] = useState<Drawn>();
  const isTooLarge = model.nodes.length > MAX_DRAWN_NODES;

  useEffect(() => {
    if (isTooLarge) return;
    const asking = new AbortController();
    queue
      .ask((service) => service.layOut(JSON.parse(request)).catch(() => undefined), {
        signal: asking.signal,
        patience: 300,
      })
      .then((layout) => setDone({ request, layout }), ignoreCancelled);
    return () => asking.abort();
  }, [request, isTooLarge]);

  if (isTooLarge) return 'failed';
  if (done?.request !== request) return drawn;
  if (!done.layout) return 'failed';
  if (drawn?.model !== model || drawn.layout !== done.layout) setDrawn({ model, layout: done.layout });
  return drawn;
}

function layoutRequest({ nodes, edges, frames = [] }: GraphModel): LayoutRequest {
  return {
    nodes: nodes.map(({ id, width, height, frame }) => ({ id, width, height, frame })),
    edges: edges.map(({ from, to, label }) => ({
      from,
      to,
      label: label && { width: label.width, height: label.height },
    })),
    frames: frames.map(({ id, parent }) => ({ id, parent })),
  };
}
