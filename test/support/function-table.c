// Calls each function of a table on each block of standard input, and writes what it returned and stored.
typedef char Vector __attribute__((vector_size(16)));

extern Vector (*const table[])(Vector first, Vector second, const char *in, char *out);
extern const long table_length, in_bytes, out_bytes;

long read(int file, void *to, unsigned long size);
long write(int file, const void *from, unsigned long size);

static _Alignas(64) char input[1 << 20], output[64 << 20];

#ifdef __riscv
// In C a vector travels in general registers there, and in IR in vector ones.
static Vector call(Vector (*function)(Vector, Vector, const char *, char *), const Vector *in, char *out) {
  void trampoline(const Vector *in, char *out, void *function, Vector *result);
  Vector result;
  trampoline(in, out, function, &result);
  return result;
}
__asm__(".option push\n.option arch, +v\ntrampoline: addi sp, sp, -16\n sd ra, 8(sp)\n sd a3, 0(sp)\n"
        "vsetivli zero, 16, e8, m1, ta, ma\n vle8.v v8, (a0)\n addi t0, a0, 16\n vle8.v v9, (t0)\n jalr a2\n"
        "ld a3, 0(sp)\n vsetivli zero, 16, e8, m1, ta, ma\n vse8.v v8, (a3)\n ld ra, 8(sp)\n addi sp, sp, 16\n ret\n.option pop");
#else
#define call(function, in, out) function((in)[0], (in)[1], (const char *)(in), out)
#endif

int main(void) {
  long size = 0;
  for (long got; (got = read(0, input + size, sizeof input - size)) > 0;) size += got;

  char *out = output;
  for (long index = 0; index < table_length; index++) {
    for (const char *in = input; in < input + size; in += in_bytes) {
      const Vector *vectors = (const Vector *)in;
      *(Vector *)out = call(table[index], vectors, out + sizeof(Vector));
      out += sizeof(Vector) + out_bytes;
    }
  }

  for (char *next = output; next < out;) next += write(1, next, out - next);
  return 0;
}
