import type { LessonDraft } from '../lesson';
import { filter, find, lineLength, runningSum, whereLeast } from '../programs/c';
import { AVX2, AVX512, edited, has, inC, NOT_UNROLLED, vectorises, view, within } from '../view';

const avx2 = { targets: [AVX2], options: NOT_UNROLLED, stage: 'vectorize' };

const firstShort = inC(`long first_short(unsigned *stock, unsigned *need, long n) {
  for (long i = 0; i < n; i++)
    if (stock[i] / need[i] == 0)
      return i;
  return -1;
}`);

export const searches: LessonDraft = {
  id: 'searches',
  title: 'Searches and scans',
  summary: 'Loops that leave early, or carry more than a sum.',
  steps: [
    {
      title: 'Leaving early',
      text: `A search stops at its first match, but a vector does eight iterations or none.

So each trip only asks whether any lane matches: \`vpcmpeqd\` compares all eight. If one does, the scalar loop takes over from that trip, and finds which.`,
      document: view(find, { ...avx2, mark: ['== key'], front: ['assembly'] }),
      claims: [has('remarks', 'the scalar loop takes over'), has('remarks', 'with 8 lanes'), has('asm', 'vpcmpeqd')],
    },
    {
      title: 'Reading too far',
      text: `This loop has no count. A load of 32 bytes may reach past the newline, and past the end of the string.

Memory is protected in pages of 4,096 bytes, so a load cannot fault within a page that the scalar loop reads too. The vector loop keeps to those. A compiler may reason so; in your own C, that read would be undefined.`,
      document: view(lineLength, { ...avx2, mark: ['while'], front: ['remarks'] }),
      claims: [has('remarks', 'with 32 lanes'), has('remarks', 'reads ahead only within a page')],
    },
    {
      title: 'Where the minimum is',
      text: `Each lane keeps the least value that it has seen, and when it saw it. After the loop, the lanes are compared.

The C gives the first of equal minimums, so a tie between lanes must go to the earlier iteration. Change \`<\` to \`<=\`, and the later one wins.`,
      document: view(whereLeast, { ...avx2, mark: ['< best'], front: ['remarks'] }),
      claims: [has('remarks', 'a tie goes to the earlier iteration'), has('check', 'vectorize: same')],
    },
    {
      title: 'A running sum',
      text: `Here every partial sum is stored, so lanes cannot keep separate ones. Each needs the sum of all the lanes before it: a prefix scan.

Adding the vector to a shifted copy of itself does that for eight lanes in three rounds. Step through them in Lanes. It costs shuffles, so the gain is far below eight.`,
      document: view(runningSum, { ...avx2, mark: ['sum += a[i]'], front: ['lanes'] }),
      claims: [has('remarks', 'prefix scan within each vector'), has('cycles', 'gain 2.')],
    },
    {
      title: 'Keeping some',
      text: "Where an element goes depends on how many were kept before it. AVX-512's `vpcompressd` packs the chosen lanes together, one store writes them, and `popcnt` counts them to move `count` on.",
      document: view(filter, { ...avx2, targets: [AVX512], mark: ['count++'], front: ['assembly'] }),
      claims: [has('remarks', 'packed together and stored at once'), has('asm', 'vpcompressd'), has('asm', 'popcnt')],
    },
  ],
  exercise: {
    title: 'A test that could trap',
    text: 'This search stays scalar: a lane after the match might divide by zero, where the C never gets that far. Ask the same question in a way that is safe in any lane.',
    document: view(firstShort, { targets: [AVX2], stage: 'vectorize', front: ['remarks'] }),
    goals: [vectorises, within(0.5, AVX2)],
    hints: ['When is the quotient of two unsigned numbers 0?', 'Write `stock[i] < need[i]`.'],
    solution: view(edited(firstShort, ['/ need[i] == 0', '< need[i]']), { targets: [AVX2], front: ['remarks'] }),
  },
};
