/* stb_vorbis: decodes one of Debian's desktop sounds, whole and after a seek. */
#include <stb/stb_vorbis.h>
#include "driver.h"

static void round_of_work(void) {
  int length, channels, rate;
  short *samples, again[512];
  unsigned char *file = read_file("/usr/share/sounds/freedesktop/stereo/alarm-clock-elapsed.oga", &length);
  int frames = stb_vorbis_decode_memory(file, length, &channels, &rate, &samples);
  CHECK(frames > rate && channels == 2);
  int64_t loudness = 0;
  for (int i = 0; i < frames * channels; i++) loudness += abs(samples[i]);
  // The mean is the same however the floats were rounded.
  note(loudness / frames);

  stb_vorbis *stream = stb_vorbis_open_memory(file, length, 0, 0);
  CHECK(stb_vorbis_seek(stream, frames / 2));
  CHECK(stb_vorbis_get_samples_short_interleaved(stream, channels, again, 512) == 256);
  for (int i = 0; i < 512; i++) CHECK(abs(again[i] - samples[frames / 2 * channels + i]) <= 1);
  stb_vorbis_close(stream);
  free(samples);
  free(file);
}
