// Pointers in memory, beside other data.
int value = 7;
struct pair { int *pointer; int number; };
volatile struct pair pairs[2];

int main(void) {
  int local = 5;
  pairs[0].number = 30;
  pairs[0].pointer = &local;
  pairs[1].pointer = &value;
  int *back = (int *)(__UINTPTR_TYPE__)pairs[1].pointer;
  return *pairs[0].pointer + pairs[0].number + *back != 42;
}
