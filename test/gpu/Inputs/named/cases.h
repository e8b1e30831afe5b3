// What the module declares, and its host looks up.
#pragma once

// EACH(shape, name, texel, read mode, the format of its array, channels)
#define FAMILY(EACH, shape, tag, scalar, stem, mode, format)                   \
  EACH(shape, tag##stem, scalar, mode, format, 1)                              \
  EACH(shape, tag##stem##1, stem##1, mode, format, 1)                          \
  EACH(shape, tag##stem##2, stem##2, mode, format, 2)                          \
  EACH(shape, tag##stem##4, stem##4, mode, format, 4)
#define NARROW(EACH, shape, tag, mode)                                         \
  EACH(shape, tag##plain, char, mode, SIGNED_INT8, 1)                          \
  FAMILY(EACH, shape, tag, signed char, char, mode, SIGNED_INT8)               \
  FAMILY(EACH, shape, tag, unsigned char, uchar, mode, UNSIGNED_INT8)          \
  FAMILY(EACH, shape, tag, short, short, mode, SIGNED_INT16)                   \
  FAMILY(EACH, shape, tag, unsigned short, ushort, mode, UNSIGNED_INT16)
#define TEXELS(EACH, shape)                                                    \
  NARROW(EACH, shape, scaled_, NormalizedFloat)                                \
  NARROW(EACH, shape, raw_, ElementType)                                       \
  FAMILY(EACH, shape, raw_, int, int, ElementType, SIGNED_INT32)               \
  FAMILY(EACH, shape, raw_, unsigned, uint, ElementType, UNSIGNED_INT32)       \
  FAMILY(EACH, shape, raw_, float, float, ElementType, FLOAT)

// EACH(shape, name, texel, the format of its array, channels)
#define PIXELS(EACH, shape)                                                    \
  EACH(shape, byte, signed char, UNSIGNED_INT8, 1)                             \
  EACH(shape, pair, uchar2, UNSIGNED_INT8, 2)                                  \
  EACH(shape, colour, char4, UNSIGNED_INT8, 4)                                 \
  EACH(shape, real, float, UNSIGNED_INT32, 1)                                  \
  EACH(shape, deep, ushort4, UNSIGNED_INT16, 4)                                \
  EACH(shape, precise, double, UNSIGNED_INT32, 2)                              \
  EACH(shape, wide, float4, UNSIGNED_INT32, 4)

// Each thread has one cell of 16 bytes for each reference.
enum { Threads = 32, Side = 8, Layers = 3, Levels = 3 };
