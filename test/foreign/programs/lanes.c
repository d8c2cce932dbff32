// A cast between lanes of two widths, in registers.
typedef unsigned words __attribute__((vector_size(16)));
typedef unsigned short halves __attribute__((vector_size(16)));
volatile unsigned seed = 0x00010002;

int main(void) {
  unsigned x = seed;
  halves split = (halves)((words){x, 2 * x, 3 * x, 4 * x});
  return split[seed & 2] != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 2 : 4);
}
