// Checks the unwind tables of `functions` with the system's own unwinder, and prints what is wrong.
//
// Each instruction in `places` is replaced by a trap. The handler puts it back, unwinds from there to `call`, and
// compares the return address, the stack pointer and every callee-saved register with what they were at the first
// instruction. Then each function is left by a C++ exception.
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unwind.h>

typedef void Function(long);
extern "C" Function *functions[];
extern "C" const char *names[];
extern "C" char *places[], *places_end[];

// DWARF's numbers for the callee-saved registers, and code that gives each a value of its own from %0.
struct Columns { int first, last, bytes; };
#if defined(__x86_64__)
static const Columns kept[] = {{3, 3, 8}, {6, 6, 8}, {12, 15, 8}};
static const uint8_t trap = 0xcc;
#define PC(context) (context)->uc_mcontext.gregs[REG_RIP]
#define FILL ".irp r,rbx,rbp,r12,r13,r14,r15\n inc %0\n mov %0, %%\\r\n.endr"
#define FILLED "rbx", "rbp", "r12", "r13", "r14", "r15"
#elif defined(__aarch64__)
static const Columns kept[] = {{19, 29, 8}, {72, 79, 8}};
static const uint32_t trap = 0xd4200000;
#define PC(context) (context)->uc_mcontext.pc
#define FILL ".irp n,19,20,21,22,23,24,25,26,27,28\n add x\\n, %0, #\\n\n.endr\n" \
  ".irp n,8,9,10,11,12,13,14,15\n add %0, %0, #32\n fmov d\\n, %0\n.endr"
#define FILLED "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", \
  "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"
#elif defined(__riscv)
static const Columns kept[] = {{8, 9, 8}, {18, 27, 8}, {40, 41, 8}, {50, 59, 8}};
// c.ebreak, since an instruction may have only two bytes.
static const uint16_t trap = 0x9002;
#define PC(context) (context)->uc_mcontext.__gregs[REG_PC]
#define FILL ".irp n,1,2,3,4,5,6,7,8,9,10,11\n addi s\\n, %0, \\n\n fmv.d.x fs\\n, s\\n\n.endr"
#define ALL(x) x "1", x "2", x "3", x "4", x "5", x "6", x "7", x "8", x "9", x "10", x "11"
#define FILLED ALL("s"), ALL("fs")
#else
static const Columns kept[] = {{14, 31, 8}, {46, 63, 8}, {97, 108, 16}};
static const uint32_t trap = 0x7fe00008;
#define PC(context) (context)->uc_mcontext.gp_regs[32]
#define FILL ".irp n,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n addi \\n, %0, \\n\n mtvsrd \\n, \\n\n" \
  ".if \\n >= 20\n mtvsrd 32+\\n, \\n\n.endif\n.endr"
#define SOME(x) x "20", x "21", x "22", x "23", x "24", x "25", x "26", x "27", x "28", x "29", x "30", x "31"
#define ALL(x) x "14", x "15", x "16", x "17", x "18", x "19", SOME(x)
#define FILLED ALL("r"), ALL("f"), SOME("v")
#endif

static __attribute__((noinline)) void call(Function *function, long argument) {
  static long seed;
  long value = seed += 1000;
  asm volatile(FILL : "+r"(value) : : FILLED);
  function(argument);
  asm volatile("");
}

struct Caller { uintptr_t pc, stack; char registers[109][16]; };
static Caller first, seen;
static const char *name;
static bool throws;
static char original[1 << 16][sizeof trap], reached[1 << 16];

static _Unwind_Reason_Code visit(_Unwind_Context *context, void *) {
  if (_Unwind_GetRegionStart(context) != (uintptr_t)call) return _URC_NO_REASON;
  seen.pc = _Unwind_GetIP(context);
  seen.stack = _Unwind_GetCFA(context);
  // libgcc's context starts with each register's address. Its own accessor refuses a vector.
  for (Columns columns : kept)
    for (int n = columns.first; n <= columns.last; n++) memcpy(seen.registers[n], ((void **)context)[n], columns.bytes);
  return _URC_END_OF_STACK;
}

#if defined(__powerpc64__)
// qemu's signal frames lack the tables that the kernel's have, so this frame stands in for one. Its third argument
// has the interrupted registers in DWARF's order, 16 bytes apart, with the program counter as number 67.
extern "C" void backtraceFrom(_Unwind_Trace_Fn, void *, void *);
asm(".text\n backtraceFrom: .cfi_startproc\n .cfi_signal_frame\n .cfi_return_column 67\n"
    "mflr 0\n std 0, 16(1)\n std 31, -8(1)\n stdu 1, -48(1)\n mr 31, 5\n .cfi_def_cfa 31, 0\n"
    ".irp high,,1,2,3,4,5,6,7,8,9,10\n .irp low,0,1,2,3,4,5,6,7,8,9\n .cfi_offset \\high\\low, 16*\\high\\low\n .endr\n .endr\n"
    "bl _Unwind_Backtrace\n nop\n addi 1, 1, 48\n ld 31, -8(1)\n ld 0, 16(1)\n mtlr 0\n blr\n .cfi_endproc");

static void unwindFrom(mcontext_t &state) {
  unsigned long registers[110][2] = {};
  for (int n = 0; n < 32; n++) {
    registers[n][0] = state.gp_regs[n];
    memcpy(registers[32 + n], &state.fp_regs[n], 8);
    memcpy(registers[77 + n], state.v_regs->vrregs[n], 16);
  }
  registers[65][0] = state.gp_regs[36];
  registers[67][0] = state.gp_regs[32];
  backtraceFrom(visit, 0, registers);
}
#else
static void unwindFrom(mcontext_t &) { _Unwind_Backtrace(visit, 0); }
#endif

static void patch(char *place, const void *code) {
  memcpy(place, code, sizeof trap);
  __builtin___clear_cache(place, place + sizeof trap);
}

static void stop(int, siginfo_t *, void *context) {
  // x86 reports the address after its one-byte trap.
  char *pc = (char *)(PC((ucontext_t *)context) -= sizeof trap == 1);
  int index = 0;
  while (places[index] != pc) index++;
  patch(pc, original[index]);
  reached[index] = 1;
  seen = {};
  unwindFrom(((ucontext_t *)context)->uc_mcontext);
  if (!first.pc) first = seen;
  if (!seen.pc || seen.pc != first.pc || seen.stack != first.stack) printf("%s: no caller at instruction %d\n", name, index);
  else for (int n = 0; n < 109; n++)
    if (memcmp(seen.registers[n], first.registers[n], 16)) printf("%s: register %d is lost at instruction %d\n", name, n, index);
}

extern "C" void sink(void *) {
  if (throws) throw 7;
}

int main() {
  setbuf(stdout, 0);
#if defined(__aarch64__)
  // So that a rule which forgets the vector length is wrong. It fails without SVE.
  prctl(PR_SVE_SET_VL, 48);
#endif
  int count = places_end - places;
  for (int i = 0; i < count; i++) {
    mprotect((void *)((uintptr_t)places[i] & -4096), 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
    memcpy(original[i], places[i], sizeof trap);
  }
  struct sigaction action = {};
  action.sa_sigaction = stop;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, 0);

  for (int f = 0; functions[f]; f++) {
    name = names[f];
    for (long argument : (long[]){0, 1, 9000}) {
      for (int i = 0; i < count; i++) if (!reached[i]) patch(places[i], &trap);
      // The function's first instruction gives the values to compare with.
      for (int i = 0; i < count; i++) if (places[i] == (char *)functions[f]) patch(places[i], &trap);
      first = {};
      call(functions[f], argument);
    }
  }
  int missed = 0;
  for (int i = 0; i < count; i++) {
    patch(places[i], original[i]);
    missed += !reached[i];
  }
  // The calls of `__stack_chk_fail` never run.
  if (missed > 8) printf("%d of %d instructions never ran\n", missed, count);

  throws = true;
  for (int f = 0; functions[f]; f++) {
    try {
      call(functions[f], 1);
      if (!strstr(names[f], "leaf")) printf("%s: nothing was caught\n", names[f]);
    } catch (int) {
    }
  }
}
