import type { Catalogue, ComparedSide, Settings } from '../../../worker/protocol';

/** More passes than this are counted, if both sides go without them. */
const MAX_SHARED_NAMES = 3;

/** Names a side by the settings that made it, which may lag the document's. All that sets it apart is spelled out. */
export function labelOf({ settings, measures }: ComparedSide, other: ComparedSide, catalogue: Catalogue): string {
  const all = catalogue.passes.map(({ name }) => name);
  const running = ({ passes = all, disable = [] }: Settings) => passes.filter((name) => !disable.includes(name));
  const [own, others] = [running(settings), running(other.settings)];
  const off = all.filter((name) => !own.includes(name));
  const sharedOff = off.filter((name) => !others.includes(name));
  const without =
    sharedOff.length > MAX_SHARED_NAMES
      ? [...off.filter((name) => others.includes(name)), `${sharedOff.length} passes that both lack`]
      : off;
  const parts = [
    catalogue.targets.find(({ name }) => name === settings.target)?.title,
    orderOf(own, others, all),
    without.length > 0 && `without ${without.join(', ')}`,
    ...Object.entries(settings.options ?? {}).map(([name, value]) => `${name}=${value}`),
  ].filter(Boolean);
  if (parts.length === 1) parts.push('default passes');
  if (!measures) parts.push('no assembly for this function');
  return parts.join(', ');
}

/** The first place where an order of its own parts from the other side's, or else from the default. */
function orderOf(own: readonly string[], others: readonly string[], all: readonly string[]): string | undefined {
  const parting = (from: readonly string[]) => {
    const [mine, theirs] = [own.filter((name) => from.includes(name)), from.filter((name) => own.includes(name))];
    const at = mine.findIndex((name, index) => name !== theirs[index]);
    if (at < 0) return undefined;
    return mine.indexOf(mine[at]) < at ? `${mine[at]} again after ${mine[at - 1]}` : `${mine[at]} before ${theirs[at]}`;
  };
  return parting(all) && (parting(others) ?? parting(all));
}

/** clang's flags, where they set a side apart. */
export function flagsBeside(own = '', other = ''): string {
  return own.trim() === other.trim() ? '' : `, ${own.trim() || 'no flags'}`;
}
