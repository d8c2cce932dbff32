/**
 * Replaces a loop that works out a CRC, one bit in each trip, by a look-up for each byte.
 *
 *   for (k = 0; k < 8; k++) c = c & 1 ? (c >> 1) ^ P : c >> 1;   =>   c = (c >> 8) ^ table[c & 255];
 *
 * The table is Sarwate's, as in LLVM's HashRecognize. Here the loop is not matched but run on symbols, so any spelling will do.
 */

import type { Evolution } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { asksForSmallCode } from '../../ir/attributes';
import { Builder } from '../../ir/builder';
import { intConstant, vectorConstant } from '../../ir/constants';
import { hasSideEffects } from '../../ir/effects';
import { type IntType, i8, i32, i64 } from '../../ir/types';
import type { Value } from '../../ir/values';
import { anchorOf, decideExit, establishForm, type Rewrite } from '../loops';
import { isSteered } from '../nests/shape';
import type { PassContext } from '../pass';
import { foldInstruction } from '../simplify';
import { runOnSymbols, type Word } from './parities';

const [FEWEST_TRIPS, MOST_TRIPS] = [8, 64];
const MOST_INSTRUCTIONS = 32;
const MOST_TABLES = 4;

/** What one input adds to the result: some of its bytes through tables, and the rest moved up by `shift` places. */
interface Share {
  readonly input: Value;
  readonly tables: readonly { readonly place: number; readonly columns: readonly bigint[] }[];
  readonly moved?: { readonly shift: number; readonly mask: bigint };
}

/** The bits of the result that an input bit flips. */
const columnOf = (result: Word, bit: number): bigint =>
  result.reduceRight((high, parity) => (high << 1n) | ((parity >> BigInt(bit)) & 1n), 0n);

function shareOf(input: Value, lowest: number, result: Word): Share {
  const all = Array.from({ length: (input.type as IntType).bits }, (_, place) => columnOf(result, lowest + place));
  const tables: Share['tables'][number][] = [];
  let moved: Share['moved'];
  for (let place = 0; place < all.length; place += 8) {
    const columns = all.slice(place, place + 8);
    if (columns.every((column) => column === 0n)) continue;
    const shift = moved?.shift ?? columns[0].toString(2).length - 1 - place;
    if (columns.some((column, bit) => column !== 1n << BigInt(place + bit + shift))) tables.push({ place, columns });
    else moved = { shift, mask: columns.reduce((mask, column) => mask | column, moved?.mask ?? 0n) };
  }
  return { input, tables, moved };
}

function termsOf({ input, tables, moved }: Share, type: IntType, b: Builder): Value[] {
  const terms = tables.map(({ place, columns }) => {
    const entries = columns.reduce((known, column) => known.concat(known.map((entry) => entry ^ column)), [0n]);
    const index = b.cast('zext', b.resize(b.binary('lshr', input, place), i8, false), i32);
    return b.extractElement(vectorConstant(entries.map((entry) => intConstant(type, entry))), index);
  });
  if (!moved) return terms;
  const wide = b.resize(input, (input.type as IntType).bits > type.bits ? i64 : type, false);
  const shifted = b.binary(moved.shift < 0 ? 'lshr' : 'shl', wide, Math.abs(moved.shift));
  return [...terms, b.and(b.resize(shifted, type, false), moved.mask)];
}

/** If the loop around does not wait for the result, it had better do several CRCs at once, in vectors. */
function isAwaited({ parent }: Loop, result: Value): boolean {
  const comesFrom = (value: Value, depth: number): boolean =>
    value === result ||
    (depth > 0 && value.kind === 'instruction' && value.operands.some((each) => comesFrom(each, depth - 1)));
  return !parent || parent.header.phis().some((phi) => comesFrom(phi, 3));
}

export function planCrc(loop: Loop, evolution: Evolution, { remarks, count }: PassContext): Rewrite | undefined {
  const { header } = loop;
  const body = header.instructions();
  if (body.length > MOST_INSTRUCTIONS || !body.some(({ opcode }) => opcode === 'xor')) return undefined;
  if (header.predecessors.length !== 2 || body.slice(0, -1).some(hasSideEffects)) return undefined;
  const [result, other] = body.filter((instruction) => instruction.hasUser((user) => user.parent !== header));
  const type = result?.type;
  if (other || type?.kind !== 'int' || ![8, 16, 32, 64].includes(type.bits) || !isAwaited(loop, result))
    return undefined;
  const trips = Number(evolution.tripCount(loop).backEdges?.constant ?? 0n) + 1;
  if (trips < FEWEST_TRIPS || trips > MOST_TRIPS || isSteered(loop) || asksForSmallCode(header.parent.attributes))
    return undefined;

  const { inputs, words } = runOnSymbols(loop, trips);
  const word = words.get(result);
  if (!word) return undefined;
  const shares = [...inputs].map(([input, lowest]) => shareOf(input, lowest, word));
  const tables = shares.flatMap((share) => share.tables).length;
  if (tables === 0 || tables > MOST_TABLES) return undefined;

  count('checksums');
  const lookUps = tables === 1 ? 'one look-up in a table' : `${tables} look-ups in tables`;
  remarks.applied(
    anchorOf(loop),
    'crc',
    `The loop only shifts bits and flips them, as a CRC does, so its ${trips} trips are now ${lookUps}.`,
  );
  return () => {
    const form = establishForm(loop);
    const b = Builder.atEnd(form.preheader, result.origin).folding(foldInstruction);
    const terms = shares.flatMap((share) => termsOf(share, type, b));
    const value = terms.reduce((sum, term) => b.xor(sum, term), intConstant(type, columnOf(word, 0)));
    for (const { user, index } of result.uses()) if (user.parent !== header) user.setOperand(index, value);
    decideExit(header, form, true);
    return [form.preheader, header, ...form.exits];
  };
}
