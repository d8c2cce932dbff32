// Runs each kernel and its reference on the same bytes. Returns the number of the first that differs, or 0.
typedef unsigned long Kernel(void *d, const void *a, const void *b, int k, int n);
typedef struct { Kernel *ours, *reference; int overlaps; } Pair;
extern const Pair pairs[];

enum { SIZE = 4096 };
static _Alignas(64) unsigned char memory[2][3 * SIZE];
int memcmp(const void *, const void *, unsigned long);
void *memcpy(void *, const void *, unsigned long);

int main(void) {
  static const int counts[] = {0, 1, 2, 3, 7, 8, 9, 16, 17, 31, 33, 64, 65, 129, 170};
  static const int offsets[] = {-SIZE + 260, 0, 4, -4, 12, 28, -32, 64};
  unsigned state = 1;
  for (int i = 0; i < 3 * SIZE; i++) memory[0][i] = (state = state * 1664525 + 1013904223) >> 24;
  for (int p = 0; pairs[p].ours; p++)
    for (int o = 0; o < (pairs[p].overlaps ? 8 : 1); o++)
      for (int c = 0; c < 15; c++) {
        unsigned long results[2];
        static unsigned char before[3 * SIZE];
        memcpy(before, memory[0], 3 * SIZE);
        memcpy(memory[1], before, 3 * SIZE);
        for (int side = 0; side < 2; side++) {
          unsigned char *a = memory[side] + SIZE + 4 * c;
          results[side] = (side ? pairs[p].reference : pairs[p].ours)(a + offsets[o], a, a + SIZE, 5, counts[c]);
        }
        if (results[0] != results[1] || memcmp(memory[0], memory[1], 3 * SIZE)) return p + 1;
        memcpy(memory[0], before, 3 * SIZE);
      }
  return 0;
}
