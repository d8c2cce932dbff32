// Dense linear algebra, statistics and stencils on n x n doubles. Built with R as `restrict`, and as nothing.
#define KERNEL(name) void name(double *R c, double *R a, double *R b, double *R x, double *R y, int n)
#define FOR(i, from, to) for (int i = from; i < to; i++)

KERNEL(product) {
  FOR(i, 0, n) FOR(j, 0, n) {
    c[i * n + j] = 0;
    FOR(k, 0, n) c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}

KERNEL(product_by_rows) {
  FOR(i, 0, n) {
    FOR(j, 0, n) c[i * n + j] *= 0.5;
    FOR(k, 0, n) FOR(j, 0, n) c[i * n + j] += 1.5 * a[i * n + k] * b[k * n + j];
  }
}

KERNEL(product_transposed) {
  FOR(i, 0, n) FOR(j, 0, n) {
    double sum = 0;
    FOR(k, 0, n) sum += a[i * n + k] * b[j * n + k];
    c[i * n + j] = sum;
  }
}

KERNEL(rank_update) {
  FOR(i, 0, n) FOR(k, 0, n) FOR(j, 0, i + 1) c[i * n + j] += a[i * n + k] * a[j * n + k];
}

KERNEL(triangular_product) {
  FOR(i, 0, n) FOR(j, 0, n) {
    FOR(k, i + 1, n) c[i * n + j] += a[k * n + i] * c[k * n + j];
    c[i * n + j] *= 0.5;
  }
}

KERNEL(elimination) {
  FOR(k, 0, n) FOR(i, k + 1, n) FOR(j, k + 1, n) c[i * n + j] -= c[i * n + k] * c[k * n + j];
}

KERNEL(forward_substitution) {
  FOR(i, 0, n) {
    FOR(j, 0, i) y[i] -= a[i * n + j] * y[j];
    y[i] /= 1 + a[i * n + i];
  }
}

KERNEL(matrix_vector) {
  FOR(i, 0, n) FOR(j, 0, n) y[i] += a[i * n + j] * x[j];
}

KERNEL(vector_matrix) {
  FOR(i, 0, n) FOR(j, 0, n) y[i] += a[j * n + i] * x[j];
}

KERNEL(both_sides) {
  FOR(i, 0, n) {
    y[i] = 0;
    FOR(j, 0, n) {
      c[j] += b[i] * a[i * n + j];
      y[i] += a[i * n + j] * x[j];
    }
  }
}

KERNEL(transpose) {
  FOR(i, 0, n) FOR(j, 0, n) c[j * n + i] = a[i * n + j];
}

KERNEL(variances) {
  FOR(j, 0, n) {
    x[j] = y[j] = 0;
    FOR(i, 0, n) x[j] += a[i * n + j];
    x[j] /= n;
    FOR(i, 0, n) y[j] += (a[i * n + j] - x[j]) * (a[i * n + j] - x[j]);
  }
}

KERNEL(covariance) {
  FOR(i, 0, n) FOR(j, i, n) {
    c[i * n + j] = 0;
    FOR(k, 0, n) c[i * n + j] += a[k * n + i] * a[k * n + j];
    c[i * n + j] /= n - 1;
  }
}

KERNEL(standardise) {
  FOR(j, 0, n) FOR(i, 0, n) c[i * n + j] = (a[i * n + j] - x[j]) * y[j];
}

KERNEL(five_point) {
  FOR(i, 1, n - 1) FOR(j, 1, n - 1)
    c[i * n + j] = 0.2 * (a[i * n + j] + a[i * n + j - 1] + a[i * n + j + 1] + a[(i - 1) * n + j] + a[(i + 1) * n + j]);
}

KERNEL(sweep_down) {
  FOR(j, 0, n) FOR(i, 1, n) c[i * n + j] = 0.5 * c[(i - 1) * n + j] + a[i * n + j];
}

KERNEL(sweep_along) {
  FOR(i, 0, n) FOR(j, 1, n) c[i * n + j] = 0.5 * c[i * n + j - 1] + a[i * n + j];
}

KERNEL(window) {
  int side = 3 + n / 200;
  FOR(i, 0, n - side) FOR(j, 0, n - side) {
    double sum = 0;
    FOR(p, 0, side) FOR(q, 0, side) sum += x[p * side + q] * a[(i + p) * n + j + q];
    c[i * n + j] = sum;
  }
}
