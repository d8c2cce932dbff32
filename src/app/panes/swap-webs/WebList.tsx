import { CircleArrowDown, CircleCheck, CircleEqual, CircleSlash, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { counted } from '../../ui/controls';
import type { SwapWebs, Web } from './picture';

const looks = {
  cleared: { Icon: CircleCheck, tone: 'good' },
  reduced: { Icon: CircleArrowDown, tone: 'good' },
  unchanged: { Icon: CircleEqual, tone: 'muted' },
  rejected: { Icon: CircleSlash, tone: 'warn' },
  forced: { Icon: TriangleAlert, tone: 'bad' },
};

type Count = Web['before'];

export function swapCount({ total, inLoops }: Count): string {
  return counted(total, 'swap') + (inLoops > 0 ? `, ${inLoops} in loops` : '');
}

export function swapChange(before: Count, after: Count): string {
  const inLoops = before.inLoops + after.inLoops > 0 ? `, ${before.inLoops} → ${after.inLoops} in loops` : '';
  return `${before.total} → ${counted(after.total, 'swap')}${inLoops}`;
}

interface WebListProps {
  readonly all: SwapWebs;
  /** Whether the pass runs. */
  readonly isOn: boolean;
  readonly chosen: Web;
  onChoose(web: Web): void;
}

export function WebList({ all: { webs, mode, omitted }, isOn, chosen, onChoose }: WebListProps): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another web scrolls the list
  useEffect(() => {
    list.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  }, [chosen.number]);
  return (
    <ul ref={list} className="plain-list web-list" aria-label="Webs">
      {webs.map((web) => {
        const untouched = { status: 'unchanged', after: web.before, verdict: 'The pass is off.' } as const;
        const { status, after, verdict } = isOn ? web.outcomes[mode] : untouched;
        const { Icon, tone } = looks[status];
        return (
          <li key={web.number}>
            <button
              type="button"
              aria-current={web === chosen}
              title={`${swapChange(web.before, after)}. ${verdict}`}
              onClick={() => onChoose(web)}
            >
              <Icon className={tone} />
              <strong>Web {web.number}</strong> <span className="web-counts">{swapChange(web.before, after)}</span>{' '}
              <span className="web-verdict muted">{verdict}</span>
            </button>
          </li>
        );
      })}
      {omitted > 0 && (
        <li className="muted web-omitted">{counted(omitted, 'more web')}, too many or too large to draw</li>
      )}
    </ul>
  );
}
