#include <cstdint>
#include <vector>

struct Pixel {
  uint8_t red, green, blue, alpha;
};

struct Interval {
  int low, high;
};

struct Gain {
  float factor;
  std::vector<float> samples;
};
