import { CircleCheck, CircleSlash } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import * as z from 'zod/mini';
import { useInsights } from '../../client/hooks';
import { useDocument } from '../../state/document';
import { usePaneState } from '../../state/pane-state';
import { isPassOn, switchPass } from '../../state/pipeline';
import { Button, classes, counted, Empty, ScrollArea, Segmented, Toolbar } from '../../ui/controls';
import { Prose } from '../../ui/Prose';
import { NoFunction, ResultBanners } from '../../ui/ResultState';
import type { Forwarding, ScopView, Side } from './model';
import { Nest } from './Nest';
import { SourceLink } from './SourceLink';
import { Statements } from './Statements';
import './scop.css';

const PASS = 'forward-optree';

const viewSchema = z.enum(['before', 'after', 'both']);
const views = [
  { value: 'before', label: 'Before' },
  { value: 'after', label: 'After' },
  { value: 'both', label: 'Both' },
] as const;

export default function ScopPane(): ReactNode {
  const insights = useInsights('scops');
  const nests = useInsights('nest') ?? [];
  const isOn = useDocument(({ settings }) => isPassOn(settings, PASS));
  const [view, setView] = usePaneState('scop', viewSchema, 'both');
  if (!insights) return <NoFunction />;
  const sides: readonly Side[] = view === 'both' ? ['before', 'after'] : [view];
  if (!isOn && nests.length === 0) {
    return (
      <Empty title={`${PASS} is off`}>
        <p>It finds the SCoPs, the parts of a function whose loop bounds and subscripts are affine.</p>
        <Button look="outlined" onClick={() => switchPass(PASS, true)}>
          Switch it on
        </Button>
      </Empty>
    );
  }

  const { scops = [], rejections = [], omitted = 0 } = insights.at(0) ?? {};
  const forwardings = scops.flatMap((scop) => scop.forwardings);
  const forwarded = forwardings.filter(({ isForwarded }) => isForwarded).length;
  return (
    <>
      <Toolbar>
        <span className="muted truncate spacer">
          {counted(scops.length + omitted, 'SCoP')}
          {forwardings.length > 0 && `, ${forwarded} of ${counted(forwardings.length, 'tree')} forwarded`}
        </span>
        <Segmented label="Model" value={view} choices={views} onChange={setView} />
      </Toolbar>
      <ResultBanners />
      {nests.length + scops.length + rejections.length + omitted === 0 ? (
        <Empty title="No SCoP in this function">
          A SCoP is a loop nest, or a function of several blocks, whose bounds and subscripts are affine.
        </Empty>
      ) : (
        <ScrollArea className="scop-pane">
          {nests.length > 0 && <h2>Order of the iterations</h2>}
          {nests.map((picture) => (
            <Nest key={`${picture.loop} ${picture.message}`} picture={picture} sides={sides} />
          ))}
          {scops.map((scop, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two loops may have one name
            <Scop key={`${index} ${scop.name}`} scop={scop} sides={sides} />
          ))}
          {omitted > 0 && <p className="muted">{counted(omitted, 'more SCoP')}: too large or too many to show.</p>}
          {rejections.length > 0 && <h2>Not modelled</h2>}
          {rejections.map(({ message, origin }) => (
            <SourceLink key={`${origin.lines} ${message}`} origin={origin} className="scop-verdict">
              <CircleSlash className="warn" />{' '}
              <span>
                <Prose text={message} />
              </span>
            </SourceLink>
          ))}
        </ScrollArea>
      )}
    </>
  );
}

function Scop({ scop, sides }: { scop: ScopView; sides: readonly Side[] }): ReactNode {
  const { name, forwardings } = scop;
  const [chosen, setChosen] = useState<number>();
  const firstForwarded = Math.max(
    0,
    forwardings.findIndex(({ isForwarded }) => isForwarded),
  );
  const selected = chosen !== undefined && chosen < forwardings.length ? chosen : firstForwarded;
  return (
    <div className="scop">
      <h2>
        <Prose text={name} />
      </h2>
      {forwardings.length === 0 && (
        <p className="muted">No statement uses a value of another, so nothing has to move.</p>
      )}
      {forwardings.map((forwarding, index) => (
        <Verdict
          // biome-ignore lint/suspicious/noArrayIndexKey: the index is what instructions and dependences refer to
          key={index}
          forwarding={forwarding}
          isSelected={index === selected}
          onSelect={() => setChosen(index)}
        />
      ))}
      <div className="scop-sides">
        {sides.map((side) => (
          <Statements key={side} scop={scop} side={side} selected={selected} />
        ))}
      </div>
    </div>
  );
}

function Verdict(props: { forwarding: Forwarding; isSelected: boolean; onSelect(): void }): ReactNode {
  const { forwarding, isSelected, onSelect } = props;
  const { isForwarded, message, origin, tree, value } = forwarding;
  return (
    <>
      <SourceLink origin={origin} className="scop-verdict" aria-pressed={isSelected} onClick={onSelect}>
        {isForwarded ? <CircleCheck className="good" /> : <CircleSlash className="warn" />}{' '}
        <span>
          <Prose text={message} />
        </span>
      </SourceLink>
      {isSelected && isForwarded && (
        <ul className="plain-list scop-tree" aria-label={`Operand tree of ${value}`}>
          {tree.map(({ depth, value, treatment, isLeaf }, row) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a value may occur twice
            <li key={row} style={{ marginLeft: `${depth}rem` }}>
              <span className={classes('code', !isLeaf && 'moved')}>{value}</span>{' '}
              <span className="muted">{treatment}</span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
