/* A register machine with tagged values, written once for a switch and once for computed gotos. It counts primes. */
#include "driver.h"

typedef struct {
  union { int64_t whole; double real; };
  int is_real;
} Value;

#define OPERATIONS(X) X(CONSTANT) X(MOVE) X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(AND) X(SHIFT) X(GET) X(SET) \
  X(JUMP) X(IF_LESS) X(IF_ZERO) X(STEP) X(NOTE) X(RETURN)
#define NAME(name) name,
enum { OPERATIONS(NAME) };
#define CODE(operation, a, b, c) (operation | (a) << 8 | (b) << 16 | (uint32_t)(c) << 24)

enum { CELLS = 1 << 16 };
static Value cells[CELLS];

__attribute__((noinline)) static double real_of(const Value *value) { return value->is_real ? value->real : value->whole; }

#define A (frame + (word >> 8 & 255))
#define B (frame + (word >> 16 & 255))
#define C (frame + (word >> 24))
#define OFFSET ((int32_t)word >> 24)
#define WHOLE(result) (A->whole = (result), A->is_real = 0)
#define REAL(result) (A->real = (result), A->is_real = 1)
#define ARITHMETIC(sign) (B->is_real | C->is_real ? REAL(real_of(B) sign real_of(C)) : WHOLE(B->whole sign C->whole))
#define HANDLERS \
  CASE(CONSTANT) WHOLE(word >> 16); NEXT; \
  CASE(MOVE) *A = *B; NEXT; \
  CASE(ADD) ARITHMETIC(+); NEXT; \
  CASE(SUBTRACT) ARITHMETIC(-); NEXT; \
  CASE(MULTIPLY) ARITHMETIC(*); NEXT; \
  CASE(DIVIDE) REAL(real_of(B) / real_of(C)); NEXT; \
  CASE(AND) WHOLE(B->whole & C->whole); NEXT; \
  CASE(SHIFT) WHOLE(B->whole >> (C->whole & 63)); NEXT; \
  CASE(GET) CHECK((uint64_t)B->whole < size); *A = memory[B->whole]; NEXT; \
  CASE(SET) CHECK((uint64_t)B->whole < size); memory[B->whole] = *A; NEXT; \
  CASE(JUMP) next += OFFSET; NEXT; \
  CASE(IF_LESS) if (A->is_real | B->is_real ? real_of(A) < real_of(B) : A->whole < B->whole) next += OFFSET; NEXT; \
  CASE(IF_ZERO) if (A->whole == 0) next += OFFSET; NEXT; \
  CASE(STEP) if (++A->whole < B->whole) next += OFFSET; NEXT; \
  CASE(NOTE) note(A->whole); NEXT; \
  CASE(RETURN) return A->whole;

int64_t run_by_switch(const uint32_t *next, Value *frame, Value *memory, uint64_t size) {
#define CASE(name) case name:
#define NEXT break
  for (;;) {
    uint32_t word = *next++;
    switch (word & 255) { HANDLERS }
  }
#undef CASE
#undef NEXT
}

int64_t run_by_goto(const uint32_t *next, Value *frame, Value *memory, uint64_t size) {
#define LABEL(name) &&name,
#define CASE(name) name:
#define NEXT goto *labels[(word = *next++) & 255]
  static const void *const labels[] = {OPERATIONS(LABEL)};
  uint32_t word;
  NEXT;
  HANDLERS
}

enum { ZERO, ONE, LIMIT, NUMBER, MULTIPLE, COUNT, SUM, TEMPORARY };
static const uint32_t sieve[] = {
  CODE(CONSTANT, ONE, 1, 0),
  CODE(CONSTANT, LIMIT, 255, 255),
  CODE(CONSTANT, NUMBER, 2, 0),
  CODE(GET, TEMPORARY, NUMBER, 0),
  CODE(IF_ZERO, TEMPORARY, 0, 1),
  CODE(JUMP, 0, 0, 8),
  CODE(ADD, COUNT, COUNT, ONE),
  CODE(DIVIDE, TEMPORARY, ONE, NUMBER),
  CODE(ADD, SUM, SUM, TEMPORARY),
  CODE(MOVE, MULTIPLE, NUMBER, 0),
  CODE(SET, ONE, MULTIPLE, 0),
  CODE(ADD, MULTIPLE, MULTIPLE, NUMBER),
  CODE(IF_LESS, MULTIPLE, LIMIT, -3),
  CODE(NOTE, NUMBER, 0, 0),
  CODE(STEP, NUMBER, LIMIT, -12),
  CODE(RETURN, COUNT, 0, 0),
};

static void round_of_work(void) {
  for (int form = 0; form < 2; form++) {
    Value frame[8] = {0};
    memset(cells, 0, sizeof cells);
    CHECK((form ? run_by_goto : run_by_switch)(sieve, frame, cells, CELLS) == 6542);
    CHECK(frame[SUM].real > 2.66 && frame[SUM].real < 2.68);
  }
}
