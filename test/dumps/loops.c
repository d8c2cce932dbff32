// Loops that LLVM vectorises and loops that it refuses, with a callee that it inlines and deletes.
static int sq(int x) { return x * x; }
int table[4] = {1,2,3,4};
void saxpy(float *restrict y, const float *restrict x, float a, int n) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}
int sumsq(const int *p, int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += sq(p[i]) + table[i & 3];
  return s;
}
void rec(int *a, int n) {
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] * 3 + a[i];
}
void two(float *a, float *b, int n) {
  for (int i = 0; i < n; i++)
    a[i] += b[i];
  float s = 0;
  for (int i = 0; i < n; i++)
    s += b[i];
  *a = s;
}
