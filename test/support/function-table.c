// Calls each function of a table on each block of standard input, and writes what it returned and stored.
typedef char Vector __attribute__((vector_size(16)));

extern Vector (*const table[])(Vector first, Vector second, const char *in, char *out);
extern const long table_length, in_bytes, out_bytes;

long read(int file, void *to, unsigned long size);
long write(int file, const void *from, unsigned long size);

static _Alignas(64) char input[1 << 20], output[64 << 20];

int main(void) {
  long size = 0;
  for (long got; (got = read(0, input + size, sizeof input - size)) > 0;) size += got;

  char *out = output;
  for (long index = 0; index < table_length; index++) {
    for (const char *in = input; in < input + size; in += in_bytes) {
      const Vector *vectors = (const Vector *)in;
      *(Vector *)out = table[index](vectors[0], vectors[1], in, out + sizeof(Vector));
      out += sizeof(Vector) + out_bytes;
    }
  }

  for (char *next = output; next < out;) next += write(1, next, out - next);
  return 0;
}
