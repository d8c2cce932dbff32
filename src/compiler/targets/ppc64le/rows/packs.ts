/** Instructions that change the width of lanes, and compute as they do. Those that only move bytes are permutes. */
import { joinLanes, saturate } from '../../../codegen/lanes';
import { lanesOf } from '../../semantics';
import { VR } from '../registers';
import { operation, type PowerRow, signWord, unitLetter, unitNames } from './define';
import { upToWords } from './vector';

/** They take [high, low]. `bits` is the width of a lane of the inputs. */
const pack = (name: string, bits: number, signed: boolean, doc: string, narrow: (lane: bigint) => bigint) =>
  operation(name, VR, 2, doc, (a, b) => joinLanes(lanesOf((a << 128n) | b, bits, signed, 256).map(narrow), bits / 2), {
    lanes: 'rewritable',
    joinsHalves: true,
  });

function saturatingPack(bits: number, from: boolean, to: boolean): PowerRow {
  const [source, result] = [signWord(from), signWord(to)];
  return pack(
    `vpk${source[0]}${unitLetter(2 * bits)}${result[0]}s`,
    2 * bits,
    from,
    `Packs the ${source} ${unitNames[2 * bits]}s of two vectors into ${result} ${unitNames[bits]}s, saturating.`,
    (lane) => saturate({ bits, signed: to }, lane),
  );
}

/** By the bits of a lane of the result, and then by the signs of the source and the result. */
export const saturatingPacks = Object.fromEntries(
  upToWords.map((bits) => [
    bits,
    {
      ss: saturatingPack(bits, true, true),
      su: saturatingPack(bits, true, false),
      uu: saturatingPack(bits, false, false),
    },
  ]),
);

pack(
  'vpkpx',
  32,
  false,
  'Packs the pixels of two vectors from 8:8:8:8 bits into 1:5:5:5.',
  (pixel) => ((pixel >> 9n) & 0xfc00n) | ((pixel >> 6n) & 0x3e0n) | ((pixel >> 3n) & 0x1fn),
);

/** `%` in the description stands for the half that is read. */
function unpacks(suffix: string, bits: number, doc: string, widen: (lane: bigint) => bigint) {
  const make = (letter: string, half: string, shift: bigint, otherHalf: () => PowerRow) =>
    operation(
      `vupk${letter}${suffix}`,
      VR,
      1,
      doc.replace('%', half),
      (a) => joinLanes(lanesOf(a >> shift, bits, true, 64).map(widen), 2 * bits),
      { lanes: 'rewritable', otherHalf },
    );
  const low: PowerRow = make('l', 'lower', 0n, () => high);
  const high: PowerRow = make('h', 'upper', 64n, () => low);
  return { low, high };
}

/** By the bits of a lane of the input. */
export const vupk = Object.fromEntries(
  upToWords.map((bits) => {
    const doc = `Extends the signs of the ${unitNames[bits]}s in the % half, to fill a vector.`;
    return [bits, unpacks(`s${unitLetter(bits)}`, bits, doc, (lane) => lane)];
  }),
);

unpacks('px', 16, 'Unpacks the pixels in the % half from 1:5:5:5 bits into 8:8:8:8.', (pixel) =>
  joinLanes([pixel & 31n, (pixel >> 5n) & 31n, (pixel >> 10n) & 31n, pixel >> 15n], 8),
);
