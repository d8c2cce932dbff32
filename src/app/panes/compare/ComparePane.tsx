import { ArrowLeftRight, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import * as z from 'zod/mini';
import { withSourceNames } from '../../../compiler/compare/results';
import { useCompilerAnswer } from '../../client/hooks';
import { useDocument } from '../../state/document';
import { useFunctionTitle } from '../../state/names';
import { usePaneState } from '../../state/pane-state';
import { pinBaseline } from '../../state/pipeline';
import { useCompilation } from '../../state/results';
import { Button, Empty, ScrollArea, Select, Toolbar } from '../../ui/controls';
import { NoFunction, ResultBanners } from '../../ui/ResultState';
import { Costs } from './Costs';
import { Counterexample } from './Counterexample';
import { Outcome } from './Outcome';
import { type Question, useEquivalence } from './use-equivalence';

/** No function has the empty name. */
const BASELINE = '';

const schema = z.object({ original: z.optional(z.string()), rewrite: z.optional(z.string()) });
const initial: z.output<typeof schema> = {};

/** What the user chose, as far as it still makes sense. Failing that, two functions of one type, or one and its baseline. */
function choose(groups: readonly string[][], wanted: z.output<typeof schema>, onScreen: string, hasBaseline: boolean) {
  const groupOf = (name: string | undefined) => groups.find((group) => group.includes(name ?? ''));
  const isUsable = (group: string[] | undefined) => group && group.length > (hasBaseline ? 0 : 1);
  const group = [groupOf(wanted.rewrite), groupOf(onScreen), ...groups].find(isUsable);
  if (!group) return undefined;
  const rewrite = [wanted.rewrite, group.indexOf(onScreen) > 0 ? onScreen : group[1], group[0]].find(
    (name) => name !== undefined && group.includes(name),
  ) as string;
  const originals = group.filter((name) => name !== rewrite).concat(hasBaseline ? BASELINE : []);
  return { rewrite, originals, original: originals.find((name) => name === wanted.original) ?? originals[0] };
}

export default function ComparePane(): ReactNode {
  const onScreen = useCompilation()?.function;
  const groups = useCompilerAnswer((compiler, subject) => compiler.comparable(subject), []);
  const hasBaseline = useDocument(({ baseline }) => baseline !== undefined);
  const [state, setState] = usePaneState('compare', schema, initial);
  const titleOf = useFunctionTitle();
  if (onScreen === undefined || !groups) return <NoFunction />;
  const chosen = choose(groups, state, onScreen, hasBaseline);
  if (!chosen) {
    return (
      <Empty title="Nothing to compare yet">
        <p className="compare-hint">
          Write a second function with the same parameters and result, and see whether it may stand in for the first. Or
          pin this one, and then edit it.
        </p>
        <Button look="outlined" icon={Pin} onClick={pinBaseline}>
          Pin a baseline
        </Button>
      </Empty>
    );
  }

  const { original, originals, rewrite } = chosen;
  const labelOf = (name: string) => (name === BASELINE ? 'the baseline' : titleOf(name));
  const choices = (names: readonly string[]) => names.map((value) => ({ value, label: labelOf(value) }));
  const against = original === BASELINE ? { isBaseline: true } : { function: original };
  return (
    <>
      <Toolbar className="compare-toolbar">
        <span className="muted">May</span>
        <Select
          label="Rewrite"
          value={rewrite}
          choices={choices(groups.filter(({ length }) => length > 1 || hasBaseline).flat())}
          onChange={(next) => setState({ original, rewrite: next })}
        />
        <span className="muted">stand in for</span>
        <Select
          label="Original"
          value={original}
          choices={choices(originals)}
          onChange={(next) => setState({ original: next, rewrite })}
        />
        <span className="muted">?</span>
        {original !== BASELINE && (
          <Button
            icon={ArrowLeftRight}
            label="Ask the other way round"
            onClick={() => setState({ original: rewrite, rewrite: original })}
          />
        )}
      </Toolbar>
      <ResultBanners />
      <Answer question={{ rewrite, against }} titles={[labelOf(original), labelOf(rewrite)]} />
    </>
  );
}

function Answer({ question, titles }: { question: Question; titles: readonly string[] }): ReactNode {
  const comparison = useEquivalence(question);
  const { answer } = comparison;
  const result = answer && answer.problem === undefined ? withSourceNames(answer.result, answer.names) : undefined;
  return (
    <ScrollArea className="compare" role="group" aria-label="Comparison">
      <Outcome question={question} comparison={comparison} />
      {result?.verdict === 'different' && <Counterexample inputs={result.inputs} />}
      <Costs question={question} titles={titles} />
      <p className="compare-note muted">
        Wherever the original is defined, the rewrite must be defined too, return the same, and leave the same in
        memory. Reads past the end, overlapping pointers, alignment and overflow all count.
      </p>
    </ScrollArea>
  );
}
