// Runs a generated program many times, with other calls throwing each time, and prints a checksum of each run.
#include "shared.h"
extern "C" int printf(const char *, ...);

static Word checksum, dice, odds;

void note(Word value) noexcept { checksum = (checksum ^ value) * 0x100000001b3 + 1; }

Word risk(Word value) {
  note(value);
  dice = dice * 6364136223846793005 + 1442695040888963407;
  Word roll = dice >> 33;
  if (roll % odds == 0) throw Base{roll};
  if (roll % odds == 1) throw Derived{{roll}};
  if (roll % odds == 2) throw int(roll);
  return value + roll;
}

double risk(double value) { return risk(Word(value)) % 100; }
Vector risk(Vector value) { return value + unsigned(risk(Word(value[0] + 3 * value[3]))); }
Pair riskPair(Word value) { return {risk(value), 1.5}; }
Large riskLarge(Word a, Word, Word, Word, Word, Word, Word, Word, Word i, Word j) { return {{a, i, j, 0, risk(a ^ j)}}; }
void riskBuffer(Word *buffer) { *buffer = risk(*buffer); }
Word (*volatile riskIndirect)(Word) = risk;

int main() {
  for (Word run = 0; run < 60; run++) {
    dice = run;
    odds = 8 << run % 6;
    try {
      note(entry(run));
    } catch (Base &thrown) {
      note(thrown.value);
    } catch (int thrown) {
      note(thrown);
    }
    printf("%llx\n", checksum);
  }
}
