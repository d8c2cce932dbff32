/** The sizes of registers and lanes, which AArch64 and Armv7 share. */
export const widths = [32, 64] as const;
export const sizes = [8, 16, 32, 64] as const;
/** The sizes that have a double. */
export const narrowSizes = [8, 16, 32] as const;
/** Of a general register, or of a float. */
export type Width = (typeof widths)[number];
/** Of a lane. */
export type Size = (typeof sizes)[number];
export type NarrowSize = (typeof narrowSizes)[number];

export const twice = (size: Size): Size => (2 * size) as Size;
export const halved = (size: Size): NarrowSize => (size / 2) as NarrowSize;
