/** Two or three figures, which is all that an estimate is good for. */
export function formatCycles(cycles: number): string {
  return String(cycles >= 100 ? Math.round(cycles) : Number(cycles.toPrecision(cycles < 1 ? 2 : 3)));
}

export const formatGain = (gain: number): string => `${gain >= 10 ? Math.round(gain) : gain.toFixed(1)}×`;

export function cyclesText(cycles: number): string {
  const figure = formatCycles(cycles);
  return `${figure} cycle${figure === '1' ? '' : 's'}`;
}
