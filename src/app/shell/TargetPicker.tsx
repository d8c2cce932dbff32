import { ChevronDown, Cpu } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDocument } from '../state/document';
import { chooseTargets, toggleTarget, useChosenTargets } from '../state/pipeline';
import { targetTitle, useCompilation, useResults } from '../state/results';
import { Button } from '../ui/controls';
import { MenuHeading, Popover } from '../ui/overlays';

export function TargetPicker({ isCompact }: { isCompact: boolean }): ReactNode {
  const compilation = useCompilation();
  const chosen = useChosenTargets();
  const followsSource = useDocument(({ settings }) => settings.targets.length === 0);
  const sourceTarget = useResults(({ shown }) => shown?.outline.defaultTarget);
  if (!compilation || !sourceTarget) return null;
  const { catalogue, settings, targets } = compilation;
  const summary = targetTitle(settings.target) + (targets.length > 1 ? ` +${targets.length - 1}` : '');
  const children = isCompact ? undefined : (
    <>
      {summary} <ChevronDown />
    </>
  );
  const button = {
    icon: Cpu,
    look: 'outlined',
    label: `Targets: ${summary}`,
    title: targets.join(', '),
    children,
  } as const;
  return (
    <Popover name="Targets" button={button}>
      <MenuHeading>Each target gets a verdict and a column of assembly</MenuHeading>
      {catalogue.targets.map(({ name, title, description }) => (
        <div key={name} className="row target-choice">
          <label className="menu-item" title={name}>
            <input
              type="checkbox"
              aria-label={`${title} (${name})`}
              checked={chosen.includes(name)}
              onChange={() => toggleTarget(name)}
            />
            <span>
              {title}
              <small>{description}</small>
            </span>
          </label>
          <Button className="muted" label={`Only ${title}`} onClick={() => chooseTargets([name])}>
            Only
          </Button>
        </div>
      ))}
      <hr />
      <label className="menu-item">
        <input type="checkbox" checked={followsSource} onChange={() => chooseTargets(followsSource ? chosen : [])} />
        <span>
          Follow the source
          <small>Its triple, CPU, features or RUN line decide. Now that gives {targetTitle(sourceTarget)}.</small>
        </span>
      </label>
    </Popover>
  );
}
