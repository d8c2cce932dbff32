// Each machine spells the same few instructions, and the code around them is shared.
#include <stdio.h>
typedef int Words __attribute__((vector_size(16)));
#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))
#define APART __attribute__((noinline))

#if __x86_64__
#include <cpuid.h>
#define MOVE(to, from) "movq %" #from ", %" #to "\n\t"
#define ADD(to, from) "addq %" #from ", %" #to "\n\t"
#define ADD_CONSTANT ADD
#define LOAD MOVE
#define STORE MOVE
#define IF_ZERO(value, label) "testq %" #value ", %" #value "\n\tjz " label "\n\t"
#define ADD_WORDS "paddd %1, %0"
#define ADD_DOUBLE "addsd %1, %0"
#define VECTOR "x"
#define FLOAT "x"
#define SPOIL "xorl %%ebx, %%ebx; xorl %%r12d, %%r12d; xorl %%ecx, %%ecx; xorl %%edi, %%edi; pxor %%xmm1, %%xmm1"
#define SPOILT "rbx", "r12", "rcx", "rdi", "xmm1", "cc"
__asm__(".text\nforty_two: movl $42, %eax\nret");
#elif __aarch64__
#define MOVE(to, from) "mov %" #to ", %" #from "\n\t"
#define ADD(to, from) "add %" #to ", %" #to ", %" #from "\n\t"
#define ADD_CONSTANT ADD
#define LOAD(to, from) "ldr %" #to ", %" #from "\n\t"
#define STORE(to, from) "str %" #from ", %" #to "\n\t"
#define IF_ZERO(value, label) "cbz %" #value ", " label "\n\t"
#define ADD_WORDS "add %0.4s, %0.4s, %1.4s"
#define ADD_DOUBLE "fadd %d0, %d0, %d1"
#define VECTOR "w"
#define FLOAT "w"
#define SPOIL "mov x19, 0; mov x20, 0; mov x1, 0; mov x16, 0; mov x30, 0; movi d8, 0; movi d1, 0"
#define SPOILT "x19", "x20", "x1", "x16", "x30", "v8", "v1"
__asm__(".text\n.p2align 2\nforty_two: mov w0, 42\nret");
#elif __riscv
#define MOVE(to, from) "mv %" #to ", %" #from "\n\t"
#define ADD(to, from) "add %" #to ", %" #to ", %" #from "\n\t"
#define ADD_CONSTANT(to, from) "add%i" #from " %" #to ", %" #to ", %" #from "\n\t"
#define LOAD(to, from) "ld %" #to ", %" #from "\n\t"
#define STORE(to, from) "sd %" #from ", %" #to "\n\t"
#define IF_ZERO(value, label) "beqz %" #value ", " label "\n\t"
#define ADD_WORDS "vsetivli zero, 4, e32, m1, ta, ma; vadd.vv %0, %0, %1"
#define ADD_DOUBLE "fadd.d %0, %0, %1"
#define VECTOR "vr"
#define FLOAT "f"
#define SPOIL "li s1, 0; li s2, 0; li a1, 0; li t6, 0; li ra, 0; fmv.d.x fs0, zero; fmv.d.x fa0, zero"
#define SPOILT "s1", "x18", "a1", "t6", "ra", "fs0", "f10"
__asm__(".text\n.p2align 2\nforty_two: li a0, 42\nret");
#else
#define MOVE(to, from) "mr %" #to ", %" #from "\n\t"
#define ADD(to, from) "add %" #to ", %" #to ", %" #from "\n\t"
#define ADD_CONSTANT(to, from) "addi %" #to ", %" #to ", %" #from "\n\t"
#define LOAD(to, from) "ld%U" #from "%X" #from " %" #to ", %" #from "\n\t"
#define STORE(to, from) "std %" #from ", %" #to "\n\t"
#define IF_ZERO(value, label) "cmpdi %" #value ", 0\n\tbeq " label "\n\t"
#define ADD_WORDS "vadduwm %0, %0, %1"
#define ADD_DOUBLE "fadd %0, %0, %1"
#define VECTOR "v"
#define FLOAT "d"
#define SPOIL "li 14, 0; li 30, 0; li 4, 0; li 0, 0; mtlr 0; mtctr 0; xxlxor 31, 31, 31; vxor 20, 20, 20"
#define SPOILT "r14", "r30", "r4", "r0", "lr", "ctr", "f31", "v20"
__asm__(".text\n.p2align 2\nforty_two: li 3, 42\nblr");
#endif

__attribute__((visibility("hidden"))) int forty_two(void);
volatile long inputs[] = {3, 50, 700, 0};
long table[32];

APART long early(long a, long b) {
  long sum;
  __asm__(MOVE(0, 1) ADD(0, 2) ADD(0, 1) : "=&r"(sum) : "r"(a), "r"(b));
  return sum;
}

APART long tied(long a) {
  long x = a, y = a;
  __asm__(ADD(0, 2) ADD(1, 0) ADD(1, 2) ADD_CONSTANT(0, 3) : "+&r"(x), "+&r"(y) : "r"(a), "i"(-9));
  return 1000 * x + y + a;
}

APART long in_memory(long *p) {
  long local = *p + 1, old;
  __asm__(LOAD(0, 3) STORE(1, 0) STORE(2, 4) : "=&r"(old), "=m"(*p), "=m"(table[3]) : "m"(local), "r"(local * 2));
  return old + *p + table[3];
}

APART long clobbers(long a, long b, double c) {
  long kept = a * b;
  __asm__ volatile(SPOIL : : : SPOILT);
  return kept + a + b + (long)(c + c);
}

APART long memory_clobber(long *p) {
  long sum = 0;
  for (int i = 0; i < 16; i++) {
    *p = i;
    sum += *p;
    __asm__ volatile(STORE(0, 1) : : "m"(p[1]), "r"(sum) : "memory");
    sum += p[1];
  }
  return sum;
}

APART long vectors(Words *p, double x) {
  Words a = p[0], b = p[1];
  __asm__(ADD_WORDS : "+" VECTOR(a) : VECTOR(b));
  __asm__(ADD_DOUBLE : "+" FLOAT(x) : FLOAT(0.5));
  p[0] = a + b;
  return p[0][0] + 100 * p[0][3] + (long)(2 * x);
}

static inline long unless_zero(long a) {
  __asm__(IF_ZERO(0, ".Lskip%=") ADD(0, 0) ".Lskip%=:" : "+r"(a) : : "cc");
  return a;
}

APART long unique_labels(long a) {
  for (int i = 0; i < 4; i++) a += unless_zero(a - 3 * i);
  return unless_zero(a);
}

APART long jumps(long a, long b) {
  __asm__ goto(IF_ZERO(0, "%l[first]") IF_ZERO(1, "%l[second]") : : "r"(a), "r"(b) : "cc" : first, second);
  return a + b;
first:
  b += 5;
second:
  return b - a;
}

#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15) F(16) F(17)
#define FETCH(n) long u##n = inputs[n % 3] + n, v##n = inputs[n % 2] * n;
#define MIX(n) sum = sum * 3 % 1000003 + (u##n ^ v##n);

APART long crowded_jumps(long step) {
  EACH(FETCH)
  long sum = 0, count = 4;
  for (int i = 0; i < 6; i++) {
    long copy;
    table[9] = i;
    __asm__ goto(ADD(0, 2) MOVE(1, 0) STORE(3, 1) IF_ZERO(0, "%l[zero]")
                 : "+r"(count), "=r"(copy) : "r"(step), "m"(table[9]) : "cc", "memory" : zero);
    sum += copy;
    EACH(MIX)
  zero:
    sum += 7 * count + copy + table[9];
  }
  EACH(MIX)
  return sum;
}

static long write_directly(const char *text, long length) {
#if __x86_64__
  long result;
  __asm__ volatile("syscall" : "=a"(result) : "0"(1L), "D"(1L), "S"(text), "d"(length) : "rcx", "r11", "memory");
#elif __aarch64__
  register long number __asm__("x8") = 64, result __asm__("x0") = 1, from __asm__("x1") = (long)text,
                       count __asm__("x2") = length;
  __asm__ volatile("svc 0" : "+r"(result) : "r"(number), "r"(from), "r"(count) : "memory");
#elif __riscv
  register long number __asm__("a7") = 64, result __asm__("a0") = 1, from __asm__("a1") = (long)text,
                       count __asm__("a2") = length;
  __asm__ volatile("ecall" : "+r"(result) : "r"(number), "r"(from), "r"(count) : "memory");
#else
  register long number __asm__("r0") = 4, result __asm__("r3") = 1, from __asm__("r4") = (long)text,
                       count __asm__("r5") = length;
  __asm__ volatile("sc" : "+r"(number), "+r"(result), "+r"(from), "+r"(count) :
                   : "r6", "r7", "r8", "r9", "r10", "r11", "r12", "cr0", "ctr", "xer", "memory");
#endif
  return result;
}

APART void own_forms(long a, long b, Words *words) {
  _Bool flag;
  unsigned narrow = -a;
#if __x86_64__
  unsigned leaves, vendor[4] = {0};
  __get_cpuid(0, &leaves, vendor, vendor + 2, vendor + 1);
  puts((char *)vendor);
  __asm__("cmpq %2, %1" : "=@ccl"(flag) : "r"(a), "rme"(b));
  __asm__("xchgb %h0, %b0; rolw %1, %w0; shll %b2, %k0" : "+Q"(narrow) : "I"(3), "c"(a));
  long high, address;
  __asm__("mulq %2" : "+&a"(b), "=&d"(high) : "g"(-a));
  SHOW(high);
  __asm__("{leaq %c2(%1), %0|lea %0, [%1 + %2]}; addq $%n2, %0; lock incq %3" : "=r"(address) : "r"(a), "n"(8), "m"(table[20]) : "memory");
  SHOW(address + table[20]);
  __asm__("leaq %a1, %0" : "=r"(address) : "r"(&table[2]));
  SHOW((long *)address - table);
  long double scaled, quotient, cosine;
  double sine;
  for (int i = 0; i < 9; i++) {
    __asm__ volatile("fscale" : "=t"(scaled) : "0"((long double)a), "u"(4.0f));
    __asm__ volatile("fyl2x" : "=t"(quotient) : "0"(scaled), "u"(1000.0) : "st(1)");
    __asm__ volatile("fsincos" : "=t"(cosine), "=u"(sine) : "0"(quotient));
    __asm__ volatile("fistpll %0" : "=m"(high) : "t"(cosine * 1e6 + sine * 1e3) : "st");
  }
  SHOW(high);
  char *to = (char *)words, low = a;
  __asm__ volatile("rep stosb" : "+D"(to), "+c"(a) : "a"(low) : "memory");
#elif __aarch64__
  __asm__("cmp %1, %2" : "=@cclt"(flag) : "r"(a), "rI"(b));
  __asm__("rev %w0, %w0; and %w0, %w0, %1; add %w0, %w0, %w2" : "+r"(narrow) : "K"(0xff00ff00), "rZ"(0));
  register long link __asm__("x30");
  __asm__ volatile("bl 1f; b 2f; 1: ret; 2: mov %0, %1" : "=r"(link) : "r"(a));
  SHOW(link);
  __asm__("ldar %0, %1" : "=r"(b) : "Q"(table[3]));
  __asm__("ext %0.16b, %0.16b, %0.16b, %1" : "+w"(*words) : "n"(4));
#elif __riscv
  __asm__("slt %0, %1, %z2" : "=r"(flag) : "r"(a), "rJ"(0));
  __asm__("slliw %0, %0, %1; addiw %0, %0, %2" : "+r"(narrow) : "K"(3), "I"(-2048));
  __asm__("amoadd.d %0, %2, %1" : "=r"(b), "+A"(table[3]) : "r"(a));
#else
  flag = a < b;
  __asm__("lwbrx %0, %y1; add%I2 %0, %0, %2" : "=b"(narrow) : "Z"(table[3]), "rI"(5));
  Words first, second;
  __asm__("xxspltw %x0, %x2, 0; xxswapd %x1, %x2" : "=&wa"(first), "=wa"(second) : "wa"(*words));
  words[0] = first + words[1];
  words[1] = second;
#endif
  SHOW(flag);
  SHOW((unsigned long)narrow + b);
  SHOW(words[0][0] + 10 * words[0][2] + 100 * words[1][1]);
}

int main(void) {
  long a = inputs[0], b = inputs[1], zero = inputs[3];
  Words words[] = {{1, 2, 3, 4}, {50, 60, 70, 80}};
  SHOW(write_directly("direct\n", 7));
  SHOW(forty_two());
  SHOW(early(a, b));
  SHOW(tied(b));
  SHOW(in_memory(table));
  SHOW(clobbers(a, b, 1.5) + a * b);
  SHOW(memory_clobber(table + 5));
  SHOW(vectors(words, 3));
  SHOW(unique_labels(a));
  SHOW(jumps(a, b) + 100 * jumps(zero, b) + 10000 * jumps(a, zero));
  SHOW(crowded_jumps(zero - 1));
  own_forms(a, b, words);
}
