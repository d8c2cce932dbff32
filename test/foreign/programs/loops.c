// Nothing here can tell the width of a pointer or the order of bytes.
int a[67], b[67];

__attribute__((noinline)) void add(int *to, const int *from, int n) {
  for (int i = 0; i < n; i++) to[i] += 3 * from[i];
}

int main(void) {
  for (int i = 0; i < 67; i++) a[i] = i, b[i] = 2 * i;
  add(a, b, 67);
  add(b + 1, b, 40);
  int sum = 0;
  for (int i = 66; i >= 0; i--) sum += a[i];
  return sum != 7 * 66 * 67 / 2 || b[3] != 36;
}
