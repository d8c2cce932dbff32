/** Finds a lesson's false claims and impossible goals. Each fault is the end of a sentence, for its author. */
import { catalogue } from '../compiler/pipeline/catalogue';
import { checkSettings } from '../compiler/pipeline/settings';
import type { Claim, TextClaim } from '../lessons/lesson';
import { type Attempt, boundsOf, checkExercise, Evidence, PLACES, wordsFor } from './claims';

/** Why no program could meet the claim, together with the others. */
function impossibility(claim: Claim, all: readonly Claim[], evidence: Evidence): string | undefined {
  const unknown = checkSettings({ target: claim.target, disable: claim.without });
  if (unknown || !('in' in claim)) return unknown;
  const isPass = catalogue.passes.some(({ name }) => claim.in === `stage:${name}`);
  if (!PLACES.includes(claim.in) && !isPass && evidence.textFor(claim) === undefined) {
    return `there is no output called "${claim.in}".`;
  }
  const isAboutSame = (other: Claim): other is TextClaim =>
    'in' in other &&
    other.in === claim.in &&
    other.target === claim.target &&
    String(other.without) === String(claim.without);
  const needsMore = (other: TextClaim) =>
    other.text.includes(claim.text) && boundsOf(other).atLeast > boundsOf(claim).atMost;
  return all.filter(isAboutSame).some(needsMore) ? `${wordsFor(claim)} must appear more often than it may.` : undefined;
}

function unreadable({ fn, outline }: Evidence): string[] {
  const error = outline.diagnostics.find(({ severity }) => severity === 'error');
  return fn ? [] : [error ? `its source has an error in line ${error.line}.` : 'its source defines no function.'];
}

export function auditStep(claims: readonly Claim[], step: Attempt): string[] {
  const evidence = new Evidence(step);
  if (!evidence.fn) return unreadable(evidence);
  return claims.flatMap((claim) =>
    evidence.holds(claim)
      ? []
      : (impossibility(claim, claims, evidence) ?? `its claim about ${wordsFor(claim)} is false.`),
  );
}

/** Without a solution, a goal that merely asks for too much cannot be told from a hard one. */
export function auditExercise(goals: Claim[], start: Attempt, solution: Attempt | undefined): string[] {
  const evidence = new Evidence(start);
  if (!evidence.fn) return unreadable(evidence);
  const impossible = goals.flatMap((goal) => impossibility(goal, goals, evidence) ?? []);
  if (impossible.length > 0) return impossible;
  const missedBy = (attempt: Attempt) =>
    checkExercise({ document: start, goals }, attempt).filter(({ isMet }) => !isMet);
  if (missedBy(start).length === 0) return ['it is solved from the start.'];
  return solution ? missedBy(solution).map(({ says }) => `its solution misses the goal "${says}".`) : [];
}
