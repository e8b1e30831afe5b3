// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang's headers write CUDA's maths as calls of `__nv_NAME`, which tool/sim
// renames to `cufetchSimMath_NAME`. One that is missing here fails to link.

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace {

using Long = long long;
using UnsignedLong = unsigned long long;
constexpr long double pi = 3.141592653589793238462643383279502884L;

template <class To, class From> To sameBits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

template <class Integer> Integer saturate(long double whole) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(whole))
    return 0;
  return Integer(std::clamp<long double>(whole, Limits::min(), Limits::max()));
}

/// The volatile accesses keep the arithmetic between the changes of mode.
template <class Result, class Operand, class Operation>
Result rounded(int mode, Operation operation, Operand a, Operand b = 0,
               Operand c = 0) {
  const volatile Operand operands[] = {a, b, c};
  const int before = std::fegetround();
  std::fesetround(mode);
  const volatile Result result =
      Result(operation(operands[0], operands[1], operands[2]));
  std::fesetround(before);
  return result;
}

/// Exact at whole and half turns, where the sine of a rounded pi is not.
long double sinOfHalfTurns(long double x) {
  const long double whole = std::nearbyint(x);
  return std::sin(pi * (x - whole)) * (std::fmod(whole, 2) == 0 ? 1 : -1);
}

template <class Word> Word reverseBits(Word word) {
  Word reversed = 0;
  for (size_t bit = 0; bit < 8 * sizeof word; ++bit)
    reversed = reversed << 1 | (word >> bit & 1);
  return reversed;
}

unsigned permuteBytes(uint64_t bytes, unsigned selectors) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 0xFF) << 8 * i;
  return result;
}

int low24(int x) { return int(unsigned(x) << 8) >> 8; }

} // namespace

// The arguments of these macros are types and parameter lists.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CUFETCH_MATH(Result, name, parameters, value)                          \
  extern "C" Result cufetchSimMath_##name parameters { return Result(value); }

#define CUFETCH_UNARY_AS(name, value)                                          \
  CUFETCH_MATH(float, name##f, (float x), value)                               \
  CUFETCH_MATH(double, name, (double x), value)
#define CUFETCH_UNARY(name) CUFETCH_UNARY_AS(name, std::name(x))
#define CUFETCH_BINARY(name, Second)                                           \
  CUFETCH_MATH(float, name##f, (float x, Second(float) y), std::name(x, y))    \
  CUFETCH_MATH(double, name, (double x, Second(double) y), std::name(x, y))
#define CUFETCH_SAME(Real) Real
#define CUFETCH_POINTER(Real) Real *
#define CUFETCH_INT(Real) int
#define CUFETCH_INT_POINTER(Real) int *

#define CUFETCH_TO_INTEGER(name, From, To)                                     \
  CUFETCH_MATH(To, name##_rn, (From x), saturate<To>(std::nearbyint(x)))       \
  CUFETCH_MATH(To, name##_rz, (From x), saturate<To>(std::trunc(x)))           \
  CUFETCH_MATH(To, name##_ru, (From x), saturate<To>(std::ceil(x)))            \
  CUFETCH_MATH(To, name##_rd, (From x), saturate<To>(std::floor(x)))

#define CUFETCH_IN_MODE(name, mode, To, From, value)                           \
  CUFETCH_MATH(To, name, CUFETCH_PARAMETERS(From),                             \
               rounded<To>(                                                    \
                   mode,                                                       \
                   [](From x, [[maybe_unused]] From y,                         \
                      [[maybe_unused]] From z) { return value; },              \
                   CUFETCH_ARGUMENTS))
#define CUFETCH_ROUNDED(name, To, From, value)                                 \
  CUFETCH_IN_MODE(name##_rn, FE_TONEAREST, To, From, value)                    \
  CUFETCH_IN_MODE(name##_rz, FE_TOWARDZERO, To, From, value)                   \
  CUFETCH_IN_MODE(name##_ru, FE_UPWARD, To, From, value)                       \
  CUFETCH_IN_MODE(name##_rd, FE_DOWNWARD, To, From, value)

// clang-format off
CUFETCH_UNARY(acos) CUFETCH_UNARY(acosh) CUFETCH_UNARY(asin)
CUFETCH_UNARY(asinh) CUFETCH_UNARY(atan) CUFETCH_UNARY(atanh)
CUFETCH_UNARY(cbrt) CUFETCH_UNARY(ceil) CUFETCH_UNARY(cos) CUFETCH_UNARY(cosh)
CUFETCH_UNARY(erf) CUFETCH_UNARY(erfc) CUFETCH_UNARY(exp) CUFETCH_UNARY(exp2)
CUFETCH_UNARY(expm1) CUFETCH_UNARY(fabs) CUFETCH_UNARY(floor)
CUFETCH_UNARY(lgamma) CUFETCH_UNARY(log) CUFETCH_UNARY(log10)
CUFETCH_UNARY(log1p) CUFETCH_UNARY(log2) CUFETCH_UNARY(logb)
CUFETCH_UNARY(nearbyint) CUFETCH_UNARY(rint) CUFETCH_UNARY(round)
CUFETCH_UNARY(sin) CUFETCH_UNARY(sinh) CUFETCH_UNARY(sqrt) CUFETCH_UNARY(tan)
CUFETCH_UNARY(tanh) CUFETCH_UNARY(tgamma) CUFETCH_UNARY(trunc)
CUFETCH_UNARY_AS(exp10, std::pow(10.0L, x))
CUFETCH_UNARY_AS(rsqrt, 1.0L / std::sqrt(x * 1.0L))
CUFETCH_UNARY_AS(rcbrt, 1.0L / std::cbrt(x * 1.0L))
CUFETCH_UNARY_AS(sinpi, sinOfHalfTurns(x))
CUFETCH_UNARY_AS(cospi, sinOfHalfTurns(std::fmod(x, 2) + 0.5L))
CUFETCH_UNARY_AS(normcdf, std::erfc(-x / std::sqrt(2.0L)) / 2)

CUFETCH_BINARY(atan2, CUFETCH_SAME) CUFETCH_BINARY(copysign, CUFETCH_SAME)
CUFETCH_BINARY(fdim, CUFETCH_SAME) CUFETCH_BINARY(fmax, CUFETCH_SAME)
CUFETCH_BINARY(fmin, CUFETCH_SAME) CUFETCH_BINARY(fmod, CUFETCH_SAME)
CUFETCH_BINARY(hypot, CUFETCH_SAME) CUFETCH_BINARY(nextafter, CUFETCH_SAME)
CUFETCH_BINARY(pow, CUFETCH_SAME) CUFETCH_BINARY(remainder, CUFETCH_SAME)
CUFETCH_BINARY(ldexp, CUFETCH_INT) CUFETCH_BINARY(scalbn, CUFETCH_INT)
CUFETCH_BINARY(frexp, CUFETCH_INT_POINTER) CUFETCH_BINARY(modf, CUFETCH_POINTER)

CUFETCH_MATH(float, fmaf, (float x, float y, float z), std::fma(x, y, z))
CUFETCH_MATH(double, fma, (double x, double y, double z), std::fma(x, y, z))
CUFETCH_MATH(float, powif, (float x, int y), std::pow(x, y))
CUFETCH_MATH(double, powi, (double x, int y), std::pow(x, y))
CUFETCH_MATH(float, norm3df, (float x, float y, float z), std::hypot(x, y, z))
CUFETCH_MATH(double, norm3d, (double x, double y, double z), std::hypot(x, y, z))
CUFETCH_MATH(void, sincosf, (float x, float *s, float *c), (*s = std::sin(x), *c = std::cos(x)))
CUFETCH_MATH(void, sincos, (double x, double *s, double *c), (*s = std::sin(x), *c = std::cos(x)))
CUFETCH_MATH(float, saturatef, (float x), x > 0 ? std::min(x, 1.0F) : 0)
CUFETCH_MATH(float, frsqrt_rn, (float x), 1 / std::sqrt(double(x)))
CUFETCH_MATH(Long, llrintf, (float x), saturate<Long>(std::nearbyint(x)))
CUFETCH_MATH(Long, llrint, (double x), saturate<Long>(std::nearbyint(x)))
CUFETCH_MATH(Long, llroundf, (float x), saturate<Long>(std::round(x)))
CUFETCH_MATH(Long, llround, (double x), saturate<Long>(std::round(x)))

CUFETCH_MATH(float, fast_cosf, (float x), std::cos(x))
CUFETCH_MATH(float, fast_sinf, (float x), std::sin(x))
CUFETCH_MATH(float, fast_tanf, (float x), std::tan(x))
CUFETCH_MATH(float, fast_expf, (float x), std::exp(x))
CUFETCH_MATH(float, fast_exp10f, (float x), std::pow(10.0, x))
CUFETCH_MATH(float, fast_logf, (float x), std::log(x))
CUFETCH_MATH(float, fast_log2f, (float x), std::log2(x))
CUFETCH_MATH(float, fast_log10f, (float x), std::log10(x))
CUFETCH_MATH(float, fast_powf, (float x, float y), std::exp2(y * std::log2(x)))
CUFETCH_MATH(float, fast_fdividef, (float x, float y), x / y)
CUFETCH_MATH(void, fast_sincosf, (float x, float *s, float *c), cufetchSimMath_sincosf(x, s, c))

CUFETCH_MATH(int, finitef, (float x), std::isfinite(x))
CUFETCH_MATH(int, isfinited, (double x), std::isfinite(x))
CUFETCH_MATH(int, isinff, (float x), std::isinf(x))
CUFETCH_MATH(int, isinfd, (double x), std::isinf(x))
CUFETCH_MATH(int, isnanf, (float x), std::isnan(x))
CUFETCH_MATH(int, isnand, (double x), std::isnan(x))
CUFETCH_MATH(int, signbitf, (float x), std::signbit(x))
CUFETCH_MATH(int, signbitd, (double x), std::signbit(x))

CUFETCH_MATH(int, float_as_int, (float x), sameBits<int>(x))
CUFETCH_MATH(unsigned, float_as_uint, (float x), sameBits<unsigned>(x))
CUFETCH_MATH(float, int_as_float, (int x), sameBits<float>(x))
CUFETCH_MATH(float, uint_as_float, (unsigned x), sameBits<float>(x))
CUFETCH_MATH(Long, double_as_longlong, (double x), sameBits<Long>(x))
CUFETCH_MATH(double, longlong_as_double, (Long x), sameBits<double>(x))
CUFETCH_MATH(int, double2hiint, (double x), sameBits<uint64_t>(x) >> 32)
CUFETCH_MATH(int, double2loint, (double x), sameBits<uint64_t>(x))
CUFETCH_MATH(double, hiloint2double, (unsigned x, unsigned y), sameBits<double>(uint64_t(x) << 32 | y))
CUFETCH_MATH(double, int2double_rn, (int x), x)
CUFETCH_MATH(double, uint2double_rn, (unsigned x), x)

CUFETCH_MATH(int, abs, (int x), x < 0 ? 0U - x : x)
CUFETCH_MATH(Long, llabs, (Long x), x < 0 ? 0ULL - x : x)
CUFETCH_MATH(int, min, (int x, int y), std::min(x, y))
CUFETCH_MATH(int, max, (int x, int y), std::max(x, y))
CUFETCH_MATH(unsigned, umin, (unsigned x, unsigned y), std::min(x, y))
CUFETCH_MATH(unsigned, umax, (unsigned x, unsigned y), std::max(x, y))
CUFETCH_MATH(Long, llmin, (Long x, Long y), std::min(x, y))
CUFETCH_MATH(Long, llmax, (Long x, Long y), std::max(x, y))
CUFETCH_MATH(UnsignedLong, ullmin, (UnsignedLong x, UnsignedLong y), std::min(x, y))
CUFETCH_MATH(UnsignedLong, ullmax, (UnsignedLong x, UnsignedLong y), std::max(x, y))
CUFETCH_MATH(int, mul24, (int x, int y), Long(low24(x)) * low24(y))
CUFETCH_MATH(unsigned, umul24, (unsigned x, unsigned y), (x & 0xFFFFFF) * (y & 0xFFFFFF))
CUFETCH_MATH(int, mulhi, (int x, int y), Long(x) * y >> 32)
CUFETCH_MATH(unsigned, umulhi, (unsigned x, unsigned y), uint64_t(x) * y >> 32)
CUFETCH_MATH(Long, mul64hi, (Long x, Long y), __extension__ __int128_t(x) * y >> 64)
CUFETCH_MATH(uint64_t, umul64hi, (uint64_t x, uint64_t y), __extension__ __uint128_t(x) * y >> 64)
CUFETCH_MATH(unsigned, sad, (int x, int y, unsigned z), std::abs(Long(x) - y) + z)
CUFETCH_MATH(unsigned, usad, (unsigned x, unsigned y, unsigned z), std::abs(Long(x) - y) + z)
CUFETCH_MATH(unsigned, brev, (unsigned x), reverseBits(x))
CUFETCH_MATH(UnsignedLong, brevll, (UnsignedLong x), reverseBits(x))
CUFETCH_MATH(unsigned, byte_perm, (unsigned x, unsigned y, unsigned z), permuteBytes(uint64_t(y) << 32 | x, z))
CUFETCH_MATH(int, popc, (unsigned x), __builtin_popcount(x))
CUFETCH_MATH(int, popcll, (UnsignedLong x), __builtin_popcountll(x))
CUFETCH_MATH(int, ffs, (int x), __builtin_ffs(x))
CUFETCH_MATH(int, ffsll, (Long x), __builtin_ffsll(x))
CUFETCH_MATH(int, clz, (unsigned x), x ? __builtin_clz(x) : 32)
CUFETCH_MATH(int, clzll, (UnsignedLong x), x ? __builtin_clzll(x) : 64)

CUFETCH_TO_INTEGER(float2int, float, int)
CUFETCH_TO_INTEGER(float2uint, float, unsigned)
CUFETCH_TO_INTEGER(float2ll, float, Long)
CUFETCH_TO_INTEGER(float2ull, float, UnsignedLong)
CUFETCH_TO_INTEGER(double2int, double, int)
CUFETCH_TO_INTEGER(double2uint, double, unsigned)
CUFETCH_TO_INTEGER(double2ll, double, Long)
CUFETCH_TO_INTEGER(double2ull, double, UnsignedLong)

#define CUFETCH_PARAMETERS(From) (From a)
#define CUFETCH_ARGUMENTS a
CUFETCH_ROUNDED(int2float, float, int, x)
CUFETCH_ROUNDED(uint2float, float, unsigned, x)
CUFETCH_ROUNDED(ll2float, float, Long, x)
CUFETCH_ROUNDED(ll2double, double, Long, x)
CUFETCH_ROUNDED(double2float, float, double, x)
CUFETCH_ROUNDED(frcp, float, float, 1 / x)
CUFETCH_ROUNDED(drcp, double, double, 1 / x)
CUFETCH_ROUNDED(fsqrt, float, float, std::sqrt(x))
CUFETCH_ROUNDED(dsqrt, double, double, std::sqrt(x))
#undef CUFETCH_PARAMETERS
#undef CUFETCH_ARGUMENTS

#define CUFETCH_PARAMETERS(From) (From a, From b)
#define CUFETCH_ARGUMENTS a, b
CUFETCH_ROUNDED(fadd, float, float, x + y)
CUFETCH_ROUNDED(fsub, float, float, x - y)
CUFETCH_ROUNDED(fmul, float, float, x * y)
CUFETCH_ROUNDED(fdiv, float, float, x / y)
CUFETCH_ROUNDED(dadd, double, double, x + y)
CUFETCH_ROUNDED(dsub, double, double, x - y)
CUFETCH_ROUNDED(dmul, double, double, x * y)
CUFETCH_ROUNDED(ddiv, double, double, x / y)
#undef CUFETCH_PARAMETERS
#undef CUFETCH_ARGUMENTS

#define CUFETCH_PARAMETERS(From) (From a, From b, From c)
#define CUFETCH_ARGUMENTS a, b, c
CUFETCH_ROUNDED(fmaf, float, float, std::fma(x, y, z))
CUFETCH_ROUNDED(fma, double, double, std::fma(x, y, z))
    // clang-format on
    // NOLINTEND(bugprone-macro-parentheses)
