/** Picks lanes of a short vector by indices that are not known, with the target's table lookups. */
import type { Builder } from '../../ir/builder';
import { lookUpLanes, partIndices } from '../../ir/intrinsics/lookup';
import { inPieces, slice } from '../../ir/intrinsics/pieces';
import { elementBits, elementOf, i32, laneCount, vectorType, withElement } from '../../ir/types';
import type { Value } from '../../ir/values';
import { mt } from '../machine-types';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';

export const MAX_TABLE_BYTES = 64;
const WORDS = 8;

function lookUpWords(b: Builder, table: Value, indices: Value): Value {
  return inPieces(b, b.resize(indices, withElement(indices.type, i32), false), WORDS, (piece) => {
    const places = slice(b, piece, 0, WORDS);
    const from = (first: number): Value =>
      b.intrinsic('lanewise.lookup.words', places.type, [slice(b, table, first, WORDS), places]);
    return laneCount(table.type) > WORDS ? b.select(b.icmp('slt', places, WORDS), from(0), from(WORDS)) : from(0);
  });
}

/** Each index must be a lane of `table`, whose lanes have 8 to 64 bits. */
export function permuteLanes(b: Builder, table: Value, indices: Value, target: Target): Value {
  const words = elementBits(table.type) / 32;
  if (words < 1 || !rulesOf(target).has('intrinsic.lanewise.lookup.words', mt.v8i32))
    return lookUpLanes(b, table, indices);
  const inWords = b.cast('bitcast', table, vectorType(i32, words * laneCount(table.type)));
  const places = words === 1 ? indices : partIndices(b, indices, words);
  return b.cast('bitcast', lookUpWords(b, inWords, places), withElement(indices.type, elementOf(table.type)));
}
