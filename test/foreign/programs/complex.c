// Each machine passes a float _Complex in its own way, to libm and from the compiler's helpers.
float cabsf(float _Complex);
float _Complex csqrtf(float _Complex), cpowf(float _Complex, float _Complex);
double cabs(double _Complex);

volatile float zero = 0, two = 2, three = 3, four = 4;

static int is_near(float _Complex z, float real, float imaginary) {
  return __builtin_fabsf(__real__ z - real) < 0.001f && __builtin_fabsf(__imag__ z - imaginary) < 0.001f;
}

int main(void) {
  float _Complex z = __builtin_complex((float)three, (float)four), root = csqrtf(z);
  float _Complex square = cpowf(z, __builtin_complex((float)two, (float)zero));
  return (cabsf(z) != 5) | (cabs(z) != 5) << 1 | !is_near(root, 2, 1) << 2 | !is_near(z / root, 2, 1) << 3 |
         !is_near(square, -7, 24) << 4;
}
