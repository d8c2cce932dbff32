#include <cstddef>
#include <vector>

struct Matrix {
  size_t rows, columns;
  std::vector<int> cells;

  int &operator()(size_t row, size_t column) { return cells[row * columns + column]; }
  int operator()(size_t row, size_t column) const { return cells[row * columns + column]; }
};

struct Particles {
  std::vector<float> position, speed;
  float drag;
};

struct Point {
  float x, y;
};
