/* stb_sprintf, stb_c_lexer and stb_ds: prints statements, reads them back, and keeps their values in a hash table. */
#define STB_SPRINTF_IMPLEMENTATION
#define STB_C_LEXER_IMPLEMENTATION
#define STB_DS_IMPLEMENTATION
#include <stb/stb_c_lexer.h>
#include <stb/stb_ds.h>
#include <stb/stb_sprintf.h>
#include "driver.h"

enum { STATEMENTS = 5000 };
static char source[STATEMENTS * 100];

static void round_of_work(void) {
  char *end = source, scratch[256];
  long total = 0;
  for (int i = 0; i < STATEMENTS; i++) {
    int value = next_random();
    total += value;
    end += stbsp_sprintf(end, "name_%x += %d; /* %-12s %8.3f %e */\n", i % 701, value, "comment", value / 7.0, i * 0.3);
  }
  note(end - source);

  struct { char *key; long value; } *sums = 0;
  sh_new_arena(sums);
  stb_lexer lexer;
  stb_c_lexer_init(&lexer, source, end, scratch, sizeof scratch);
  for (ptrdiff_t entry = 0; stb_c_lexer_get_token(&lexer);) {
    if (lexer.token == CLEX_intlit) sums[entry].value += lexer.int_number;
    if (lexer.token != CLEX_id) continue;
    if (shgeti(sums, lexer.string) < 0) shput(sums, lexer.string, 0);
    entry = shgeti(sums, lexer.string);
  }
  CHECK(shlen(sums) == 701);
  for (int i = 0; i < shlen(sums); i++) total -= sums[i].value;
  CHECK(total == 0);
  shfree(sums);
}
