/** Writes a function's steps out, inside the blocks and loops that its branches need. */

import { statement, withComment } from '../../../codegen/emit/format';
import { rowUseOf } from '../../../codegen/emit/listing';
import { commentText } from '../../../codegen/emit/symbols';
import type { MachineBlock } from '../../../codegen/machine';
import type { Target } from '../../../codegen/target';
import type { ListingLine } from '../../../ir/diagnostic';
import { op } from '../rows/values';
import { nest, placeOf, type Scope } from './structure';
import type { Local, Step } from './trees';

const opposites: Readonly<Record<string, string>> = { eq: 'ne', ne: 'eq', lt: 'ge', ge: 'lt', gt: 'le', le: 'gt' };

/** The steps of a condition, with a test for the opposite at their end. */
function negated(steps: readonly Step[], source: Step['source']): Step[] {
  const last = steps.at(-1) as Step;
  if (last.name === 'i32.eqz') return steps.slice(0, -1);
  const name = last.name.replace(
    /^(i\d\d\.)(eq|ne|[lg][te])(?=_|$)/,
    (_, type, relation) => type + opposites[relation],
  );
  return name === last.name ? [...steps, { name: 'i32.eqz', source }] : steps.with(-1, { ...last, name });
}

/** Lets a block run on into the next, and the last one return by ending. */
export function fallThrough(steps: readonly Step[], next: MachineBlock | undefined): Step[] {
  const [branch, jump] = [steps.at(-2), steps.at(-1)];
  if (jump?.name === 'br' && jump.targets?.[0] === next) return steps.slice(0, -1);
  if (jump?.name === 'br' && branch?.name === 'br_if' && branch.targets?.[0] === next)
    return [...negated(steps.slice(0, -2), branch.source), { ...branch, targets: jump.targets }];
  return /^(br|br_table|return|unreachable)$/.test(jump?.name ?? '') ? [...steps] : [...steps, { name: 'unreachable' }];
}

/**
 * For loops with several ways in. Each jump back sets `next`, and goes to the top of one loop around everything, whose
 * table leads on. That loop's block is the first of those that this gives, and the last jumps back.
 */
export function throughDispatch(
  blocks: readonly MachineBlock[],
  code: readonly Step[][],
  top: MachineBlock,
  next: Local,
): Step[][] {
  const places = new Map(blocks.map((block, place) => [block, place]));
  const choosing = (to: MachineBlock, source: Step['source']): Step[] => [
    { name: 'i32.const', operands: String(places.get(to)), source },
    { name: 'local.set', local: next, source },
  ];
  const redirected = code.map((steps, place) =>
    steps.flatMap((step): Step[] => {
      const { name, targets = [], source } = step;
      if (targets.every((to) => (places.get(to) as number) > place)) return [step];
      if (name !== 'br_table') return [...choosing(targets[0], source), { ...step, targets: [top] }];
      const tests = targets.flatMap((to, index): Step[] => [
        { name: 'i32.const', operands: String(places.get(to)), source },
        ...(index === 0
          ? []
          : [
              { name: 'local.get', local: next, source },
              { name: 'i32.const', operands: String(index), source },
              { name: 'i32.ne', source },
              { name: 'i32.select', source },
            ]),
      ]);
      return [
        { name: 'local.set', local: next, source },
        ...tests,
        { name: 'local.set', local: next, source },
        { name: 'br', targets: [top], source },
      ];
    }),
  );
  return [
    [
      { name: 'local.get', local: next },
      { name: 'br_table', targets: blocks },
    ],
    ...redirected,
  ];
}

export function scopesOf(blocks: readonly MachineBlock[], code: readonly Step[][]): Scope[] | undefined {
  const places = new Map(blocks.map((block, place) => [block, place]));
  return nest(code.map((steps) => steps.flatMap(({ targets = [] }) => targets.map((to) => places.get(to) as number))));
}

/** Copies of a local to itself go, and a value that is set and read at once stays on the stack. */
function tidied(steps: readonly Step[], numberOf: (local: Local) => number): Step[] {
  const kept: Step[] = [];
  for (const step of steps) {
    const last = kept.at(-1);
    const isSame = step.local && last?.local && numberOf(step.local) === numberOf(last.local);
    if (isSame && last.name === 'local.get' && step.name === 'local.set') kept.pop();
    else if (isSame && last.name === 'local.set' && step.name === 'local.get')
      kept[kept.length - 1] = { ...last, name: 'local.tee' };
    else kept.push(step);
  }
  return kept;
}

const docs: Readonly<Record<string, string>> = {
  'local.get': 'Pushes a local onto the stack.',
  'local.set': 'Pops the stack into a local.',
  'local.tee': 'Copies the top of the stack into a local.',
  'memory.copy': 'Copies bytes, which may overlap.',
  'memory.fill': 'Sets bytes to one value.',
  drop: 'Pops a value that is not needed.',
  block: 'Starts a block. A branch to it goes to its end.',
  loop: 'Starts a loop. A branch to it comes back here.',
};

export function writeBlocks(
  blocks: readonly MachineBlock[],
  code: readonly Step[][],
  scopes: readonly Scope[],
  numberOf: (local: Local) => number,
  target: Target,
): ListingLine[] {
  const lines: ListingLine[] = [];
  const places = new Map(blocks.map((block, place) => [block, place]));
  const starting = blocks.map((): Scope[] => []);
  for (const scope of scopes) starting[scope.start].unshift(scope);
  const open: Scope[] = [];
  /** The index in `open` of each scope, by its kind and the place that a branch to it goes to. */
  const levels = new Map<string, number>();
  const labelOf = (block: MachineBlock): string => `bb${places.get(block)}`;
  const close = (place: number): void => {
    while (open.at(-1)?.end === place)
      lines.push({ text: statement(`end_${open.pop()?.kind}`), doc: 'Ends the innermost block or loop.' });
  };
  for (const [place, block] of blocks.entries()) {
    close(place);
    const first = lines.length;
    const isNamed = place > 0 && (levels.has(`block ${place}`) || starting[place].some(({ kind }) => kind === 'loop'));
    lines.push({ text: `# ${labelOf(block)}${block.name && `: %${commentText(block.name)}`}`, isDirective: !isNamed });
    for (const scope of starting[place]) {
      levels.set(`${scope.kind} ${placeOf(scope)}`, open.push(scope) - 1);
      lines.push({ text: statement(scope.kind), doc: docs[scope.kind] });
    }
    const depthOf = (to: MachineBlock): number => {
      const there = places.get(to) as number;
      return open.length - 1 - (levels.get(`${there > place ? 'block' : 'loop'} ${there}`) as number);
    };
    for (const { name, operands, local, targets, source } of tidied(code[place], numberOf)) {
      const depths = targets?.map(depthOf);
      // The last entry of a table is for any index past it.
      const written = local
        ? String(numberOf(local))
        : name === 'br_table'
          ? `{${depths?.join(', ')}}`
          : (depths?.join() ?? operands);
      const isOwn = source?.row.mnemonic === name;
      lines.push({
        text: withComment(
          statement(name, written),
          '#',
          targets?.length === 1 ? `to ${labelOf(targets[0])}` : undefined,
        ),
        id: source?.id,
        origin: source?.origin.lines,
        doc:
          docs[name] ?? (isOwn ? source.row.doc : name.endsWith('const') ? 'Pushes a constant.' : op.find(name)?.doc),
        vector: isOwn && source.row.lanes !== 'scalar' ? rowUseOf(source, target) : undefined,
      });
    }
    const shown = lines.slice(first).findIndex(({ isDirective }) => !isDirective);
    const start = first + Math.max(0, shown);
    lines[start] = { ...lines[start], block: { name: labelOf(block), successors: block.successors.map(labelOf) } };
  }
  close(blocks.length);
  return lines;
}
