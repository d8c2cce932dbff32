import { ArrowRight, BadgeCheck, Download, Eye } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { StageDiff, StageSummary } from '../../../worker/protocol';
import { Listing } from '../../listing/Listing';
import { viewSwitches } from '../../shell/view-switches';
import { select, toggleView, useDocument } from '../../state/document';
import { stagesToOffer, useCompilation, useFocusResult, useResults } from '../../state/results';
import { downloadStage } from '../../storage/exports';
import { Banner, Button, ChangeCounts, plainChoices, Select, Toolbar } from '../../ui/controls';
import { lazyPart } from '../../ui/lazy-part';
import { Menu, MenuItem } from '../../ui/overlays';
import { Prose } from '../../ui/Prose';
import { NoFunction, ResultBanners } from '../../ui/ResultState';
import './diff.css';

const StageProof = lazyPart(() => import('../compare/StageProof'));

export function DiffPane(): ReactNode {
  const diff = useResults((results) => results.diff);
  const stages = useCompilation()?.stages;
  const result = useFocusResult();
  const view = useDocument((document) => document.view);
  const [isProving, setProving] = useState(false);
  if (!diff || !stages || !result) return <NoFunction />;

  const choices = plainChoices(stagesToOffer(stages, diff.before, diff.after));
  const [before, after] = [diff.before, diff.after].map((wanted) => stages.find(({ key }) => key === wanted));
  const [from, to] = [before, after].map((stage) => (stage ? stages.indexOf(stage) : -1));
  const isOneStep = !before || (from < to && stages.slice(from + 1, to).every(({ status }) => status !== 'changed'));
  const isForTarget = stages.slice(0, Math.max(from, to) + 1).some(({ key }) => key === 'expand');
  const canProve =
    before?.form === 'ir' &&
    after?.form === 'ir' &&
    diff.added + diff.removed > 0 &&
    before.provider === after.provider &&
    // A dump says what LLVM knew only from one print to the next.
    (after.provider ? isOneStep : before.canRun && after.canRun && !isForTarget);
  return (
    <>
      <Toolbar className="diff-toolbar">
        <Select
          label="Older stage"
          value={diff.before ?? diff.after}
          choices={choices}
          onChange={(against) => select({ against, stage: diff.after })}
        />
        <ArrowRight className="muted" />
        <Select label="Newer stage" value={diff.after} choices={choices} onChange={(stage) => select({ stage })} />
        <span className="spacer" />
        <ChangeCounts added={diff.added} removed={diff.removed} />
        {canProve && (
          <Button
            icon={BadgeCheck}
            title="Prove that the newer stage may stand in for the older"
            aria-pressed={isProving}
            onClick={() => setProving(!isProving)}
          >
            Prove
          </Button>
        )}
        <Menu name="Listing options" button={{ icon: Eye, label: 'Listing options' }}>
          {viewSwitches.map(({ name, title }) => (
            <MenuItem key={name} checked={view[name] ?? false} onSelect={() => toggleView(name)}>
              {title}
            </MenuItem>
          ))}
        </Menu>
        <Button icon={Download} label="Download this stage" onClick={downloadStage} />
      </Toolbar>
      <ResultBanners />
      {after && isOneStep && (
        <Banner>
          <span>
            <Prose text={captionOf(after, diff)} />
          </span>
        </Banner>
      )}
      {canProve && isProving && <StageProof name={result.name} before={before.key} after={after.key} />}
      <Listing
        label="Changes"
        lines={diff.lines}
        defineLine={result.line}
        language={({ change }) => (change === 'removed' ? before?.form : after?.form) ?? diff.form}
        target={result.target}
        subject={`${result.name} ${diff.before} ${diff.after}`}
        start={diff.lines.findIndex(({ change, text }) => change === 'added' && text.startsWith('vector.body'))}
        isDiff
      />
    </>
  );
}

function captionOf({ name, status, description }: StageSummary, { before, added, removed }: StageDiff): string {
  if (status === 'off') return `${name} is off.`;
  if (status === 'failed') return `${name} failed. This is the function before it.`;
  if (before === undefined || added + removed > 0) return description;
  return status === 'changed' ? `${name} changed only what is hidden here.` : `${name} changed nothing.`;
}
