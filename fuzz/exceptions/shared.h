// What a generated program and its driver have in common.
typedef unsigned long long Word;
typedef unsigned Vector __attribute__((vector_size(16)));
struct Base { Word value; };
struct Derived : Base {};
struct Pair { Word word; double real; };
struct Large { Word words[5]; };

void note(Word) noexcept;
// Each notes its argument, and sometimes throws a Base, a Derived or an int.
Word risk(Word);
double risk(double);
Vector risk(Vector);
Pair riskPair(Word);
Large riskLarge(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
void riskBuffer(Word *);
extern Word (*volatile riskIndirect)(Word);

Word entry(Word);
