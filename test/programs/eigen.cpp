// Eigen: products and factorisations, each checked by its residual.
#define NDEBUG
#include <eigen3/Eigen/Dense>
#include "driver.h"

using namespace Eigen;

static void round_of_work() {
  const int size = 96;
  MatrixXd a(size, size);
  for (int i = 0; i < a.size(); i++) a(i) = next_random() % 19 - 9.0;
  const VectorXd b = a.col(0) + a.col(1);
  const MatrixXd square = a * a.transpose();
  note(static_cast<int64_t>(square.trace()));
  CHECK((a * a.partialPivLu().solve(b) - b).norm() < 1e-6);

  Matrix4f turn = Matrix4f::Identity(), all = turn;
  turn.topLeftCorner<3, 3>() = AngleAxisf(0.01f, Vector3f(1, 2, 2) / 3).toRotationMatrix();
  for (int i = 0; i < 5000; i++) all = all * turn;
  CHECK((all * all.inverse() - Matrix4f::Identity()).norm() < 1e-3f);
}
