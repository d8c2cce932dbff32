// One function writes words, and another reads their bytes.
#define FIRST (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 1 : 4)
__attribute__((weak)) void fill(unsigned *words) { words[0] = 0x01020304; }
__attribute__((weak)) int first(const unsigned char *bytes) { return bytes[0]; }

int main(void) {
  unsigned words[1];
  fill(words);
  return first((unsigned char *)words) != FIRST;
}
