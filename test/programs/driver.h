/* What the drivers share. Each defines `round_of_work`, checks its own results, and folds the exact ones into a digest. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

static uint64_t digest;
static uint32_t seed = 1;

static void note(uint64_t value) { digest = (digest ^ value) * 0x100000001b3; }

static uint32_t next_random(void) {
  seed = seed * 1664525 + 1013904223;
  return seed >> 8;
}

static unsigned char *read_file(const char *path, int *length) {
  FILE *file = fopen(path, "rb");
  CHECK(file);
  unsigned char *bytes = (unsigned char *)malloc(1 << 20);
  *length = (int)fread(bytes, 1, 1 << 20, file);
  fclose(file);
  return bytes;
}

static void round_of_work(void);

int main(int count, char **arguments) {
  for (int rounds = count > 1 ? atoi(arguments[1]) : 1; rounds > 0; rounds--) round_of_work();
  printf("%016llx\n", (unsigned long long)digest);
  return 0;
}
