// Small types and helpers around the standard library.
#include "helpers.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <tuple>
#include <valarray>

extern "C" void keep_positive(std::vector<float> &out, const std::vector<float> &in) {
  for (size_t i = 0; i < in.size(); i++)
    if (in[i] > 0) out[i] = in[i];
}

static Interval widened(Interval interval, int by) { return {interval.low - by, interval.high + by}; }

extern "C" void widen_intervals(std::vector<Interval> &out, const std::vector<Interval> &in) {
  std::transform(in.begin(), in.end(), out.begin(), [](Interval interval) { return widened(interval, 3); });
}

static std::pair<int, int> ordered(int a, int b) { return a < b ? std::pair(a, b) : std::pair(b, a); }

extern "C" int gap_sum(const std::vector<int> &a, const std::vector<int> &b) {
  int sum = 0;
  for (unsigned i = 0; i < a.size(); i++) {
    auto [low, high] = ordered(a[i], b[i]);
    sum += high - low;
  }
  return sum;
}

extern "C" void to_grey(std::span<uint8_t> out, std::span<const Pixel> pixels) {
  std::ranges::transform(pixels, out.begin(), [](Pixel p) { return uint8_t((77 * p.red + 150 * p.green + 29 * p.blue) >> 8); });
}

extern "C" size_t shouted_length(const char *text, size_t length) {
  std::string copy(text, length);
  for (char &c : copy) c = c >= 'a' && c <= 'z' ? c - 32 : c;
  return std::count(copy.begin(), copy.end(), 'E');
}

extern "C" void apply_gain(std::vector<float> &out, const Gain &gain) {
  for (size_t i = 0; i < out.size(); i++) out[i] = gain.samples[i] * gain.factor;
}

extern "C" int scratch_buffer(const std::vector<int> &values) {
  auto squares = std::make_unique<int[]>(values.size());
  std::generate_n(squares.get(), values.size(), [at = values.begin()]() mutable { return *at++ & 63; });
  return std::accumulate(squares.get(), squares.get() + values.size(), 0, std::bit_xor<>());
}

extern "C" int valarray_sum(const std::vector<int> &values) {
  if (values.empty()) return 0;
  std::valarray<int> terms(values.data(), values.size());
  terms = terms * 3 + 1;
  return terms.sum();
}

extern "C" void reverse_in_place(std::vector<int> &values) { std::reverse(values.begin(), values.end()); }

extern "C" void fir_four(std::vector<float> &out, const std::vector<float> &in) {
  static constexpr std::array<float, 4> taps{0.1f, 0.4f, 0.4f, 0.1f};
  for (size_t i = 0; i + taps.size() <= in.size(); i++)
    out[i] = std::inner_product(taps.begin(), taps.end(), in.begin() + i, 0.0f);
}

extern "C" int nested_vectors(const std::vector<std::vector<int>> &rows) {
  int sum = 0;
  for (size_t row = 0; row < rows.size(); row++)
    for (size_t column = 0; column < rows[row].size(); column++) sum += rows[row][column];
  return sum;
}

extern "C" size_t erase_negative(std::vector<int> &out, const std::vector<int> &in) {
  out = in;
  std::erase_if(out, [](int value) { return value < 0; });
  return out.size();
}
