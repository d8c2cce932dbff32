import { CircleCheck, CircleSlash, Info } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import * as z from 'zod/mini';
import { useLlvmFindings } from '../../llvm/use-findings';
import { select, selectStage } from '../../state/document';
import { useModuleRemarks } from '../../state/findings';
import { followLines, hoverLines, useMarkedLines, useMarks } from '../../state/marks';
import { useFunctionTitle } from '../../state/names';
import { usePaneState } from '../../state/pane-state';
import { useFocusResult, useSelectedStage } from '../../state/results';
import { Badge, Button, classes, counted, Empty, ScrollArea, Select, Toolbar } from '../../ui/controls';
import { FixButton } from '../../ui/FixButton';
import { Prose } from '../../ui/Prose';
import { NoFunction, ResultBanners } from '../../ui/ResultState';
import { type Listed, passOf, RecordsBanner, withLlvmRemarks } from './llvm-remarks';
import './remarks.css';

const scopes = [
  { value: 'function', label: 'This function' },
  { value: 'pass', label: 'Selected pass' },
  { value: 'module', label: 'Whole module' },
] as const;

const kinds = [
  { value: 'all', label: 'All kinds' },
  { value: 'missed', label: 'Missed' },
  { value: 'applied', label: 'Applied' },
  { value: 'note', label: 'Notes' },
] as const;

const looks = {
  applied: { Icon: CircleCheck, tone: 'good' },
  missed: { Icon: CircleSlash, tone: 'warn' },
  note: { Icon: Info, tone: 'muted' },
};

const filterSchema = z.object({
  scope: z._default(z.enum(scopes.map(({ value }) => value)), 'function'),
  kind: z._default(z.enum(kinds.map(({ value }) => value)), 'all'),
});
const noFilter = filterSchema.parse({});

const PAGE = 100;

export function RemarksPane(): ReactNode {
  const [{ scope, kind }, setFilter] = usePaneState('remarks', filterSchema, noFilter);
  const [limit, setLimit] = useState(PAGE);
  const result = useFocusResult();
  const everywhere = useModuleRemarks();
  const llvm = useLlvmFindings();
  const pass = useSelectedStage()?.replace(/#.*/, '');
  const marked = useMarkedLines();
  const list = useRef<HTMLUListElement>(null);

  const reveal = useMarks((marks) => marks.reveal);
  useEffect(() => {
    if (reveal.from !== 'remarks') list.current?.querySelector('.marked')?.scrollIntoView({ block: 'nearest' });
  }, [reveal]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: another pass or function scrolls, and an edit does not
  useEffect(() => {
    if (list.current?.matches(':hover, :focus-within')) return;
    const rows = [...(list.current?.querySelectorAll<HTMLElement>('.remark') ?? [])];
    const first = rows.find(({ dataset }) => dataset.pass === pass);
    list.current?.parentElement?.scrollTo(0, first ? first.offsetTop - rows[0].offsetTop : 0);
  }, [pass, result?.name]);

  if (!result) return <NoFunction />;
  const ours = scope === 'module' ? everywhere : result.remarks;
  const remarks = withLlvmRemarks(ours, llvm, scope === 'module').filter(
    (remark) => (scope !== 'pass' || passOf(remark) === pass) && (kind === 'all' || remark.kind === kind),
  );
  return (
    <>
      <Toolbar>
        <Select
          label="Remarks about"
          value={scope}
          choices={scopes}
          onChange={(to) => setFilter({ scope: to, kind })}
        />
        <Select label="Kind of remark" value={kind} choices={kinds} onChange={(to) => setFilter({ scope, kind: to })} />
        <span className="spacer" />
        <span className="muted truncate">{counted(remarks.length, 'remark')}</span>
      </Toolbar>
      <ResultBanners />
      {llvm && (
        <RecordsBanner
          findings={llvm}
          onShowAll={scope === 'module' ? undefined : () => setFilter({ scope: 'module', kind })}
        />
      )}
      {remarks.length === 0 ? (
        <Empty title="No remarks">Passes say here what they did, and why they left something alone.</Empty>
      ) : (
        <ScrollArea>
          <ul ref={list} className="plain-list" onMouseLeave={() => hoverLines()}>
            {remarks.slice(0, limit).map((remark, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: remarks have no identity, and rows no state
              <Row key={index} remark={remark} isMarked={marked.includes(remark.line)} inModule={scope === 'module'} />
            ))}
          </ul>
          {remarks.length > limit && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
        </ScrollArea>
      )}
    </>
  );
}

function Row({ remark, isMarked, inModule }: { remark: Listed; isMarked: boolean; inModule: boolean }): ReactNode {
  const { kind, pass, line, message, fix, stage, llvmPlace } = remark;
  const { Icon, tone } = looks[kind];
  const titleOf = useFunctionTitle();
  const isLlvms = llvmPlace !== undefined;
  const lines = line > 0 ? [line] : [];
  const show = () => {
    if (stage || !isLlvms) selectStage(stage ?? pass);
    if (line > 0) followLines(lines, 'remarks');
    if (inModule && remark.function) select({ function: remark.function });
  };
  const place = [inModule && remark.function && titleOf(remark.function), line > 0 && `line ${line}`, llvmPlace];
  return (
    <li
      className={classes('remark', isMarked && 'marked')}
      data-pass={passOf(remark)}
      onMouseMove={() => hoverLines(lines)}
    >
      <button type="button" className="remark-body" title={remark.code} onClick={show}>
        <Icon className={tone} />
        <span>
          {isLlvms && <Badge tone="accent">LLVM</Badge>} <Prose text={message} />
          <small>{[pass, kind, place.filter(Boolean).join(', ')].filter(Boolean).join(' · ')}</small>
        </span>
      </button>
      {fix && <FixButton fix={fix} />}
    </li>
  );
}
