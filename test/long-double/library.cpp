// Parts of the standard library in which long double hides.
#include <cstdio>
#include <random>
#include <string>
#include <unordered_map>

int main() {
  std::minstd_rand engine(7);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::unordered_map<int, long double> sums;
  for (int i = 0; i < 100; i++) sums[i % 37] += uniform(engine);
  std::puts(std::to_string(sums[5] / std::stold("0.3")).c_str());
}
