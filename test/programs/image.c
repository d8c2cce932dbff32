/* stb_image_write and stb_image: a picture goes to PNG, BMP, TGA and JPEG, and back. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include "driver.h"

enum { WIDTH = 256, HEIGHT = 192, BYTES = WIDTH * HEIGHT * 3 };
static unsigned char picture[BYTES], encoded[2 * BYTES];
static int length;

static void append(void *context, void *data, int size) {
  memcpy(encoded + length, data, size);
  length += size;
}

static void check_decoded(int mean_error) {
  for (int repeat = 0; repeat < 4; repeat++) {
    int width, height, channels, error = 0;
    unsigned char *decoded = stbi_load_from_memory(encoded, length, &width, &height, &channels, 3);
    CHECK(decoded && width == WIDTH && height == HEIGHT);
    for (int i = 0; i < BYTES; i++) error += abs(decoded[i] - picture[i]);
    CHECK(error <= mean_error * BYTES);
    stbi_image_free(decoded);
  }
  if (mean_error == 0) note(length);
  length = 0;
}

static void round_of_work(void) {
  for (int y = 0, i = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      picture[i++] = x * y >> 8;
      picture[i++] = 40 + (x / 16 + y / 16) % 2 * 90 + next_random() % 4;
      picture[i++] = (x + y) / 2;
    }
  stbi_write_png_to_func(append, 0, WIDTH, HEIGHT, 3, picture, 0);
  check_decoded(0);
  stbi_write_bmp_to_func(append, 0, WIDTH, HEIGHT, 3, picture);
  check_decoded(0);
  stbi_write_tga_to_func(append, 0, WIDTH, HEIGHT, 3, picture);
  check_decoded(0);
  for (int quality = 85; quality < 100; quality += 10) {
    stbi_write_jpg_to_func(append, 0, WIDTH, HEIGHT, 3, picture, quality);
    check_decoded(4);
  }
}
