/* stb_truetype: draws the letters of DejaVu Sans, whose ink must grow with the square of their size. */
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>
#include "driver.h"

static double ink_of(const stbtt_fontinfo *font, int pixels) {
  double ink = 0;
  float scale = stbtt_ScaleForPixelHeight(font, pixels);
  for (int letter = 33; letter < 400; letter++) {
    int width, height, sum = 0;
    unsigned char *bitmap = stbtt_GetCodepointBitmap(font, scale, scale, letter, &width, &height, 0, 0);
    for (int i = 0; i < width * height; i++) sum += bitmap[i];
    ink += sum;
    note(stbtt_GetCodepointKernAdvance(font, 'A', letter));
    stbtt_FreeBitmap(bitmap, 0);
  }
  return ink / pixels / pixels;
}

static void round_of_work(void) {
  int length, width, height;
  stbtt_fontinfo font;
  unsigned char *file = read_file("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", &length);
  CHECK(stbtt_InitFont(&font, file, 0));
  double ratio = ink_of(&font, 24) / ink_of(&font, 72);
  CHECK(ratio > 0.95 && ratio < 1.05);
  for (int letter = 'a'; letter < 'e'; letter++) {
    unsigned char *field = stbtt_GetCodepointSDF(&font, 0.02f, letter, 4, 128, 16, &width, &height, 0, 0);
    CHECK(field && field[0] < 128);
    note(width * height);
    stbtt_FreeSDF(field, 0);
  }
  free(file);
}
