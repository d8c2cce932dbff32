// The C library, with this machine's `long` and `size_t`.
int printf(const char *, ...);
void *malloc(__SIZE_TYPE__);
__SIZE_TYPE__ strlen(const char *);
volatile long minus = -5;

int main(void) {
  char *text = malloc(-minus);
  text[0] = 'a', text[1] = 0;
  printf("%ld %zu %lld %s", minus, strlen(text), 1LL << 40, text);
  return 0;
}
