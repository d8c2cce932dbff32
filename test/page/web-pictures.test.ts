import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pictureAfter, pictureAtStep, pictureOfChanges } from '../../src/app/panes/swap-webs/picture';
import { Session } from '../../src/compiler/pipeline/session';
import { sharedIrFiles } from '../support/shared';

const own = { name: 'webs.ll', text: readFileSync(new URL('../../e2e/fixtures/webs.ll', import.meta.url), 'utf8') };

function websOf(text) {
  const session = new Session();
  return session
    .load(text)
    .functions.flatMap(({ name }) => session.trace(name, { target: 'ppc64le-pwr8' }).stages)
    .flatMap(({ insights }) => insights.flatMap(({ kind, data }) => (kind === 'swapWebs' ? data.webs : [])));
}

test.each([own, ...sharedIrFiles('corpus/ppc-swaps/beyond')])('the pictures of $name hold together', ({ text }) => {
  for (const web of websOf(text)) {
    for (const outcome of Object.values(web.outcomes)) {
      const changes = pictureOfChanges(web, outcome);
      const steps = outcome.steps.map((step) => pictureAtStep(web, outcome, step));
      for (const { figures, edges } of [changes, pictureAfter(web, outcome), ...steps]) {
        const ids = figures.map(({ node }) => node.id);
        expect(ids).toEqual(expect.arrayContaining(edges.flatMap(({ from, to }) => [from, to])));
      }
      // A removed swap stays where it stood, with its input.
      const swaps = changes.figures.filter(({ node }) => node.kind === 'swap');
      expect(changes.edges.map(({ to }) => to)).toEqual(expect.arrayContaining(swaps.map(({ node }) => node.id)));
      expect(swaps.filter(({ change }) => change.fate !== 'removed')).toHaveLength(outcome.after.total);
    }
  }
});
