#include "driver.h"
#include "helpers.h"
#include <span>

using Intervals = std::vector<Interval>;
using Rows = std::vector<Ints>;

TIMED(keep_positive, void(Floats &, const Floats &)) { call(Floats(n), floats(n)); }
TIMED(widen_intervals, void(Intervals &, const Intervals &)) {
  Intervals in(n);
  for (Interval &interval : in) interval = {ints(1)[0], ints(1)[0]};
  call(Intervals(n), in);
}
TIMED(gap_sum, int(const Ints &, const Ints &)) { call(ints(n), ints(n)); }
TIMED(to_grey, void(std::span<uint8_t>, std::span<const Pixel>)) { call(Bytes(n), floats<Pixel>(n)); }
TIMED(shouted_length, size_t(const char *, size_t)) { call(between<char>(n, 32, 126), n); }
TIMED(apply_gain, void(Floats &, const Gain &)) {
  Gain gain{0.3f, floats(n)};
  call(Floats(n), &gain);
}
TIMED(scratch_buffer, int(const Ints &)) { call(ints(n)); }
TIMED(valarray_sum, int(const Ints &)) { call(ints(n)); }
TIMED(reverse_in_place, void(Ints &)) { call(ints(n)); }
TIMED(fir_four, void(Floats &, const Floats &)) { call(Floats(n), floats(n)); }
TIMED(nested_vectors, int(const Rows &)) {
  Rows rows{ints(n / 2), ints(n / 4), ints(n / 4)};
  call(&rows);
}
TIMED(erase_negative, size_t(Ints &, const Ints &)) { call(Ints(n), ints(n)); }
