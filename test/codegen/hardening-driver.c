// Runs each of `cases` in a process of its own, on a small stack above a guard page, and prints how it ended.
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { PAGE = 4096, STACK = 2 * PAGE, BELOW = 256 * PAGE };

extern struct { void (*function)(long); long argument; } cases[];
static int current;
static ucontext_t outer, inner;

void overflow(volatile char *buffer, long bytes) { while (bytes--) buffer[bytes] = 'A'; }
void use(void *buffer) {}
void leave(void) { _exit(0); }

// glibc's own needs more stack than there is.
void __stack_chk_fail(void) { _exit(SIGABRT); }

static void run(void) { cases[current].function(cases[current].argument); }
static void fault(int signal) { _exit(signal); }

int main(void) {
  setbuf(stdout, 0);
#if defined(__aarch64__)
  prctl(PR_SVE_SET_VL, 16);
#endif
  char *memory = mmap(0, BELOW + PAGE + STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + BELOW, PAGE, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = 32 * PAGE}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = fault, .sa_flags = SA_ONSTACK}, 0);
  for (; cases[current].function; current++) {
    if (fork() == 0) {
      getcontext(&inner);
      inner.uc_stack = (stack_t){.ss_sp = memory + BELOW + PAGE, .ss_size = STACK};
      inner.uc_link = &outer;
      makecontext(&inner, run, 0);
      swapcontext(&outer, &inner);
      _exit(0);
    }
    int status;
    wait(&status);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    puts(code == 0 ? "returns" : code == SIGABRT ? "aborts" : code == SIGSEGV ? "faults" : "ends otherwise");
  }
}
