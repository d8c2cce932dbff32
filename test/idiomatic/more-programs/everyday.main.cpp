#include "driver.h"
#include "everyday.h"

TIMED(reverse_copy_ints, void(Ints &, const Ints &)) { call(Ints(n), ints(n)); }
TIMED(iota_ints, void(Ints &, int)) { call(Ints(n), -7); }
TIMED(replace_negative, void(Ints &)) { call(ints(n)); }
TIMED(differences, void(Ints &, const Ints &)) { call(Ints(n), ints(n)); }
TIMED(count_lines, size_t(const char *, size_t)) { call(between<char>(n, 5, 40), n); }
TIMED(matrix_times_vector, void(Ints &, const Matrix &, const Ints &)) {
  size_t rows = 8, columns = n < 256 ? n : n / rows;
  Matrix matrix{rows, columns, ints(rows * columns)};
  call(Ints(rows), &matrix, ints(columns));
}
TIMED(particles_step, void(Particles &, float)) {
  Particles particles{floats(n), floats(n), 0.5f};
  call(&particles, 0.01f);
  see(particles.position);
  see(particles.speed);
}
TIMED(translate_points, void(std::vector<Point> &, float, float)) { call(floats<Point>(n), 0.5f, -0.25f); }
TIMED(made_and_filled, Floats(const Floats &)) { call(floats(n)); }
TIMED(sum_of_halves, int(const Ints &)) { call(ints(n)); }
TIMED(views_reversed_weights, int(const Ints &)) { call(ints(n)); }
TIMED(iota_view_smooth, void(Floats &, const Floats &)) { call(Floats(n), floats(n)); }
TIMED(reduce_distance, int(const Ints &, const Ints &)) { call(ints(n), ints(n)); }
TIMED(largest_element, int(const Ints &)) { call(ints(n)); }
TIMED(swap_halves, void(Ints &)) { call(ints(n)); }
