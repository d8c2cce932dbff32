/**
 * Replaces a load by a phi of what each path to it has loaded or stored. If one path has not, the load moves there.
 *
 *   if (c) *p = a; else b = *p;  use(*p);   =>   if (c) t = *p = a; else t = b = *p;  use(t);
 *
 * `cse` finds only a value from one place that all paths share. After the load elimination in LLVM's GVN.
 */

import { Aliasing, accessedLocation, accessedPointer, accessedType } from '../../analysis/aliasing';
import { dominatorsOf } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { eraseDeadTree, isSimpleAccess, mayNotReturn } from '../../ir/effects';
import type { Block, IrFunction } from '../../ir/function';
import { appended } from '../../ir/lists';
import { attachment } from '../../ir/metadata/node';
import { mention } from '../../ir/printer';
import { isAggregate } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { keepCommonPromises, mergeInto } from '../cse/identity';
import { heldValue } from '../cse/memory';
import { type Place, Places } from '../cse/places';
import { SsaUpdater } from '../loops';
import { noteOnTypes } from '../loops/strict-aliasing';
import type { FunctionPass } from '../pass';
import { jumpTarget } from '../simplify-cfg/sweep';

/** For each load. */
const MAX_INSTRUCTIONS_SEARCHED = 200;
const MAX_PATHS = 8;

/** The last access in each block at which a path back from the load ends. */
type Sources = Map<Block, Instruction>;

class Search {
  private steps = MAX_INSTRUCTIONS_SEARCHED;
  private readonly place: Place;
  private readonly location;

  constructor(
    private readonly load: Instruction,
    private readonly places: Places,
    private readonly aliasing: Aliasing,
  ) {
    this.place = places.of(load.operands[0]);
    this.location = accessedLocation(load);
  }

  /** Looks back from `last` to the top of its block. Above the base's definition, the address means something else. */
  scan(last: Instruction | undefined): Instruction | 'unknown' | 'untouched' {
    const { load, place } = this;
    for (let at = last; at; at = at.previous) {
      if (--this.steps < 0 || at === place.base || at === load) return 'unknown';
      if (isSimpleAccess(at) && accessedType(at) === load.type && this.places.of(accessedPointer(at)) === place)
        return at;
      if (this.aliasing.mayWrite(at, this.location)) return 'unknown';
    }
    return 'untouched';
  }

  /** Undefined unless every path to the end of `start` has a source. */
  sourcesAbove(start: Block): Sources | undefined {
    const sources: Sources = new Map();
    const blocks = new Set([start]);
    for (const block of blocks) {
      const found = this.scan(block.last);
      if (typeof found === 'object') sources.set(block, found);
      else if (found === 'unknown' || !this.canPass(block)) return undefined;
      else for (const from of block.predecessors) blocks.add(from);
    }
    return sources;
  }

  /** Whether the search may go on into the predecessors. An alias scope may last for just one iteration. */
  canPass(block: Block): boolean {
    const { predecessors } = block;
    if (predecessors.length === 0 || predecessors.length > MAX_PATHS) return false;
    const tree = dominatorsOf(block.parent);
    const isScoped = attachment(this.load, 'alias.scope') ?? attachment(this.load, 'noalias');
    return predecessors.every((from) => tree.isReachable(from) && (!isScoped || tree.rank(from) < tree.rank(block)));
  }
}

/** Whether the load runs just when control goes from `from` to its block, so that it may as well run there. */
function canMoveTo(load: Instruction, from: Block): boolean {
  const tree = dominatorsOf(from.parent);
  if (!jumpTarget(from) || tree.rank(from) >= tree.rank(load.block)) return false;
  for (let at = load.previous; at; at = at.previous) if (mayNotReturn(at)) return false;
  return true;
}

function copyTo(load: Instruction, from: Block, { base, offset }: Place): Instruction {
  const builder = Builder.atEnd(from, load.origin);
  const copy = builder.insert(load.copy([builder.offset(base, offset)]));
  copy.metadata = load.metadata.filter(({ kind }) => kind === 'tbaa');
  return copy;
}

/** The loads from a place that something else loads or stores too. */
function repeatedLoads(fn: IrFunction, places: Places): Instruction[] {
  const tree = dominatorsOf(fn);
  const accesses = tree.order.flatMap((block) => block.instructions().filter(isSimpleAccess));
  const counts = new Map<Place, number>();
  const placeOf = (access: Instruction) => places.of(accessedPointer(access));
  for (const place of accesses.map(placeOf)) counts.set(place, (counts.get(place) ?? 0) + 1);
  return accesses.filter((at) => at.opcode === 'load' && !isAggregate(at.type) && counts.get(placeOf(at)) !== 1);
}

/** Each load of one place has brought phis of its own. */
function mergeEqualPhis(block: Block): void {
  if (block.predecessors.length > MAX_PATHS) return;
  const byFirstValue = new Map<Value, Instruction[]>();
  for (const phi of block.phis()) {
    const first = phi.incomingFrom(block.predecessors[0]);
    const isEqual = (other: Instruction) =>
      block.predecessors.every((from) => other.incomingFrom(from) === phi.incomingFrom(from));
    const equal = byFirstValue.get(first)?.slice(-MAX_PATHS).find(isEqual);
    if (equal) mergeInto(equal, phi);
    else byFirstValue.set(first, appended(byFirstValue.get(first), phi));
  }
}

export const loadPre: FunctionPass = {
  name: 'load-pre',
  description: 'Replaces a load by the values that the paths to it have already loaded or stored.',
  after: 'LLVM',
  counters: {
    loadsRemoved: 'Loads whose value every path already had.',
    loadsMoved: 'Loads moved to the one path that lacked their value.',
  },
  remarkCodes: {
    redundant: 'Every path to the load has its value already.',
    'partly-redundant': 'All paths but one have the value, so only that one loads it.',
  },
  run(fn, { count, remarks }) {
    if (fn.blockCount === 1) return;
    const places = new Places(fn.module.layout);
    const aliasing = new Aliasing(fn);
    const { revision } = fn;
    const unused: Instruction[] = [];
    for (const load of repeatedLoads(fn, places)) {
      const { block, operands } = load;
      const [pointer] = operands;
      // A base that was itself such a load is gone, and its places with it.
      const place = places.of(pointer);
      if (!load.isUsed || (place.base.kind === 'instruction' && !place.base.parent)) continue;
      aliasing.apartByType = undefined;
      const search = new Search(load, places, aliasing);
      if (!search.canPass(block) || search.scan(load.previous) !== 'untouched') continue;
      const found = block.predecessors.map((from) => search.sourcesAbove(from));
      const lacking = block.predecessors.filter((_, index) => !found[index]);
      const sources: Sources = new Map(found.flatMap((each) => [...(each ?? [])]));
      if (sources.size === 0 || lacking.length > 1 || !lacking.every((from) => canMoveTo(load, from))) continue;

      count(lacking.length > 0 ? 'loadsMoved' : 'loadsRemoved');
      const [code, message] =
        lacking.length > 0
          ? ['partly-redundant', `${mention(load)} is now loaded only on the path that lacked it.`]
          : ['redundant', `Every path has already loaded or stored ${mention(load)}.`];
      remarks.applied(load, code, message + noteOnTypes(aliasing));
      for (const source of sources.values()) if (source.opcode === 'load') keepCommonPromises(source, load);
      for (const from of lacking) sources.set(from, copyTo(load, from, place));
      const updater = new SsaUpdater(load, (at) => {
        const source = sources.get(at);
        return source && heldValue(source);
      });
      load.replaceWith(updater.atStart(block));
      updater.finish();
      if (pointer.kind === 'instruction' && pointer.opcode === 'getelementptr') unused.push(pointer);
    }
    for (const pointer of unused) eraseDeadTree(pointer);
    if (fn.revision !== revision) for (const block of dominatorsOf(fn).order) mergeEqualPhis(block);
  },
};
