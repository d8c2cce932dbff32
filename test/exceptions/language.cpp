// What C++ promises of exceptions, a line of output for each. It is C++14, for the sake of `throw(...)`.
extern "C" int printf(const char *, ...);
extern "C" void exit(int);
extern "C" void through_c(void (*)());
namespace std {
typedef void (*Handler)();
Handler set_unexpected(Handler) noexcept;
Handler set_terminate(Handler) noexcept;
} // namespace std

struct Base { int code; };
struct Other { long padding; };
struct Derived : Other, Base { Derived(int code) : Base{code} {} };
namespace { struct Local {}; }
struct Loud {
  const char *name;
  ~Loud() { printf("~%s ", name); }
};

template <class T> void raise(T value) { throw value; }

inline void unwinds() {
  Loud first{"first"}, second{"second"};
  raise(Derived(7));
}

static void rethrows() {
  try { raise(2.5); } catch (int) { printf("wrong "); } catch (...) { printf("any "); throw; }
}

struct Partial {
  Loud built{"built"};
  Partial() { raise(Local()); }
  ~Partial() { printf("wrong "); }
};

// Enough types that their ids take two bytes.
template <int N> struct Tag {};
#define CATCH1(n) catch (Tag<n>) { printf("tag %d ", n); }
#define CATCH4(n) CATCH1(n) CATCH1(n + 1) CATCH1(n + 2) CATCH1(n + 3)
#define CATCH16(n) CATCH4(n) CATCH4(n + 4) CATCH4(n + 8) CATCH4(n + 12)
void many() {
  try { raise(Tag<70>()); } CATCH16(0) CATCH16(16) CATCH16(32) CATCH16(48) CATCH16(64)
  try { raise(Tag<79>()); } CATCH1(3) CATCH1(79)
}

void allows() throw(Base, int) { raise(3); }
void forbids() throw(char, long) { raise(Local()); }
void never() noexcept { raise(1); }

int main() {
  try { unwinds(); } catch (Other *) { printf("wrong "); } catch (Base &base) { printf("base %d\n", base.code); }
  try { rethrows(); } catch (double value) { printf("%g\n", value); }
  try { new Partial; } catch (Local) { printf("local\n"); }
  many();
  try { allows(); } catch (int value) { printf("allowed %d\n", value); }
  std::set_unexpected([] { throw 'u'; });
  try { forbids(); } catch (char value) { printf("replaced by %c\n", value); }
  try { through_c([] { raise("text"); }); } catch (const char *text) { printf("%s\n", text); }
  std::set_terminate([] { printf("terminated\n"); exit(0); });
  try { never(); } catch (...) { printf("wrong\n"); }
  return 1;
}
