// Stands in for Csmith's own header, which needs a C library. The checksum goes to standard output as eight bytes.
#include <float.h>
#include <limits.h>
#include <stdint.h>

#define STATIC static
#define LOG_INDEX
#define LOG_EXEC
#define UNDEFINED(value) (value)
#define FUNC_NAME(name) (safe_##name)
#define UNSAFE_FLOAT
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#include <safe_math.h>

long write(int file, const void *from, unsigned long size);
void limit_processor_time(long seconds);

static uint64_t checksum;

#define printf(...) ((void)0)
#define crc32_gentab() ((void)0)
#define platform_main_begin() limit_processor_time(SECONDS)
#define transparent_crc(value, name, print) (checksum = (checksum ^ (uint64_t)(value)) * 0x100000001b3 + (checksum >> 29))
#define platform_main_end(crc, print) write(1, &checksum, sizeof checksum)
