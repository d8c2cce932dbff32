// The offsets of these fields differ from one machine to the next.
struct record { int count; long long total; char tag; double mean; };
struct record records[3] = {{1, 2, 3, 4.0}, {5, 6, 7, 8.0}, {9, 10, 11, 12.0}};
volatile int three = 3;

int main(void) {
  double sum = 0;
  for (int i = 0; i < three; i++) sum += records[i].count + records[i].total + records[i].tag + records[i].mean;
  return sum != 78;
}
