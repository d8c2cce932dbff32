// Reads samples, each after its probe's number and its size. Runs each in the arena, and writes it back.
extern long (*const probes[])(void *arena);
extern long long arena[];

long read(int file, void *to, unsigned long size);
long write(int file, const void *from, unsigned long size);

static long long samples[30 << 20];

int main(void) {
  char *bytes = (char *)samples;
  long size = 0;
  for (long got; (got = read(0, bytes + size, sizeof samples - size)) > 0;) size += got;

  for (long long *next = samples; (char *)next < bytes + size;) {
    long probe = *next++, words = (long)*next++ / 8;
    for (long i = 0; i < words; i++) arena[i] = next[i];
    arena[1] = probes[probe](arena);
    for (long i = 0; i < words; i++) *next++ = arena[i];
  }

  for (long done = 0; done < size;) done += write(1, bytes + done, size - done);
  return 0;
}
