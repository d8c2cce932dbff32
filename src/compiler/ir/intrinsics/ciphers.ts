/** The tables of AES (FIPS 197) and SHA-2, for portable forms and for rows' semantics. */
import { range } from '../lists';

/** In AES's field of 256 elements. */
export function fieldProduct(a: number, b: number): number {
  return b === 0 ? 0 : (b & 1 ? a : 0) ^ fieldProduct((a << 1) ^ (a & 0x80 ? 0x11b : 0), b >> 1);
}

let boxes: { forward: number[]; inverse: number[] } | undefined;

/** The S-box is a byte's inverse in the field, under an affine map. The powers of 3 run through every byte but zero. */
export function substitutionBox(isInverse: boolean): readonly number[] {
  if (!boxes) {
    const powers = [1];
    while (powers.length <= 255) powers.push(fieldProduct(powers[powers.length - 1], 3));
    const forward = range(256).map((byte) => {
      const inverse = byte && powers[255 - powers.indexOf(byte)];
      return range(5).reduce((sum, turn) => sum ^ (((inverse * 0x101) >> (8 - turn)) & 0xff), 0x63);
    });
    boxes = { forward, inverse: range(256).map((byte) => forward.indexOf(byte)) };
  }
  return isInverse ? boxes.inverse : boxes.forward;
}

/** The byte of the state that ShiftRows, or its inverse, brings to `byte`. */
export const shiftedRowSource = (byte: number, isInverse: boolean): number => (byte * (isInverse ? 13 : 5)) & 15;

/** What MixColumns, or its inverse, multiplies a byte by, and the three that follow it round its column. */
export const columnFactors = (isInverse: boolean): readonly number[] => (isInverse ? [14, 11, 13, 9] : [2, 3, 1, 1]);

/** The rotations of σ0, σ1, Σ0 and Σ1 (FIPS 180), by the bits of a lane. The last of a small sigma is a shift. */
export const sigmaAmounts: Readonly<Record<number, readonly (readonly number[])[]>> = {
  32: [
    [7, 18, 3],
    [17, 19, 10],
    [2, 13, 22],
    [6, 11, 25],
  ],
  64: [
    [1, 8, 7],
    [19, 61, 6],
    [28, 34, 39],
    [14, 18, 41],
  ],
};
