// More of the standard library, written without a look at what either compiler makes of it.
#include "everyday.h"
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>

extern "C" void reverse_copy_ints(std::vector<int> &out, const std::vector<int> &in) {
  std::reverse_copy(in.begin(), in.end(), out.begin());
}

extern "C" void iota_ints(std::vector<int> &out, int first) { std::iota(out.begin(), out.end(), first); }

extern "C" void replace_negative(std::vector<int> &values) {
  std::ranges::replace_if(values, [](int value) { return value < 0; }, 0);
}

extern "C" void differences(std::vector<int> &out, const std::vector<int> &in) {
  std::adjacent_difference(in.begin(), in.end(), out.begin());
}

extern "C" size_t count_lines(const char *text, size_t length) {
  return std::ranges::count(std::string_view(text, length), '\n');
}

extern "C" void matrix_times_vector(std::vector<int> &out, const Matrix &matrix, const std::vector<int> &in) {
  for (size_t row = 0; row < matrix.rows; row++) {
    int sum = 0;
    for (size_t column = 0; column < matrix.columns; column++) sum += matrix(row, column) * in[column];
    out[row] = sum;
  }
}

extern "C" void particles_step(Particles &particles, float step) {
  for (size_t i = 0; i < particles.position.size(); i++) {
    particles.speed[i] *= 0.5f;
    particles.speed[i] += 1;
    particles.position[i] += particles.speed[i] * step;
  }
}

extern "C" void translate_points(std::vector<Point> &points, float dx, float dy) {
  for (auto &[x, y] : points) x += dx, y += dy;
}

extern "C" std::vector<float> made_and_filled(const std::vector<float> &in) {
  std::vector<float> out(in.size());
  for (int i = 0; i < static_cast<int>(in.size()); i++) out[i] = std::max(std::abs(in[i]), 1.0f);
  return out;
}

static std::optional<int> half(int value) { return value % 2 ? std::nullopt : std::optional(value / 2); }

extern "C" int sum_of_halves(const std::vector<int> &values) {
  int sum = 0;
  for (int value : values) sum += half(value).value_or(1);
  return sum;
}

extern "C" int views_reversed_weights(const std::vector<int> &values) {
  int sum = 0;
  for (int value : values | std::views::reverse | std::views::transform([](int x) { return 3 * x + 1; })) sum += value;
  return sum;
}

extern "C" void iota_view_smooth(std::vector<float> &out, const std::vector<float> &in) {
  if (in.size() < 3) return;
  for (size_t i : std::views::iota(size_t{1}, in.size() - 1)) out[i] = (in[i - 1] + in[i] + in[i + 1]) * 0.25f;
}

extern "C" int reduce_distance(const std::vector<int> &a, const std::vector<int> &b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0, std::plus<>(), [](int x, int y) { return std::abs(x - y); });
}

extern "C" int largest_element(const std::vector<int> &values) {
  return values.empty() ? 0 : *std::max_element(values.begin(), values.end());
}

extern "C" void swap_halves(std::vector<int> &values) {
  std::span all(values);
  std::ranges::swap_ranges(all.first(all.size() / 2), all.last(all.size() / 2));
}
