// C's personality runs cleanups, and catches nothing.
int printf(const char *, ...);

static void release(int *value) { printf("released %d ", *value); }

void through_c(void (*callback)(void)) {
  __attribute__((cleanup(release))) int value = 4;
  callback();
}
