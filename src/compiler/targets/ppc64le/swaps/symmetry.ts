/** Finds the values whose halves are equal. A swap does nothing to them, so they fit either order. */
import { hasEqualHalves, movementOf } from './permutes';
import { type Member, parityOf, type Web } from './web';

/** `x + swap(x)`, the first step of a reduction. */
function combinesHalves({ row, inputs }: Member): boolean {
  if (!row?.commutes || inputs.length !== 2) return false;
  const [a, b] = inputs;
  return a.source.root === b.source.root && parityOf(a) !== parityOf(b);
}

function staysSymmetric(member: Member): boolean {
  const { role, inputs } = member;
  if (role === 'permute') return hasEqualHalves(movementOf(member));
  if (role !== 'independent' && role !== 'swap') return false;
  return combinesHalves(member) || inputs.every(({ source }) => source.isSymmetric);
}

/** It assumes the best and corrects itself, so that a splat stays one round a loop. */
export function markSymmetricValues({ members }: Web): void {
  for (const member of members) member.isSymmetric = true;
  const pending = members.toReversed();
  let furthest = 0;
  for (let member = pending.pop(); member; member = pending.pop()) {
    furthest = Math.max(furthest, member.number + 1);

    if (!member.isSymmetric || staysSymmetric(member)) continue;
    member.isSymmetric = false;
    // Those further on are yet to be seen for the first time.
    for (const { reader } of member.readers) if (reader.number < furthest) pending.push(reader);
  }
}
