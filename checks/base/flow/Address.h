// Addresses and indices as sums of unknowns, and when two of them meet.

#pragma once

#include <cstdint>
#include <map>
#include <tuple>

namespace clang::tidy::cuda {

/// How an unknown varies. A result varies as the later of its operands does.
enum class Variation { None, ByThread, ByIteration };

struct Unknown {
  unsigned Id;
  Variation Varies;

  bool operator<(const Unknown &Other) const { return Id < Other.Id; }
  bool operator==(const Unknown &Other) const { return Id == Other.Id; }
};

/// `Base + Constant + the sum of factor * unknown`; for a pointer, in bytes.
struct Sum {
  /// The buffer or variable that a pointer points into; 0 for a number.
  unsigned Base = 0;
  int64_t Constant = 0;
  std::map<Unknown, int64_t> Terms;

  static Sum number(int64_t Value) { return {0, Value, {}}; }
  bool isConstant() const { return Base == 0 && Terms.empty(); }
  Variation variation() const;
  Sum plus(const Sum &Other, int64_t Factor = 1) const;

  bool operator<(const Sum &Other) const {
    return std::tie(Base, Constant, Terms) <
           std::tie(Other.Base, Other.Constant, Other.Terms);
  }
  bool operator==(const Sum &Other) const {
    return !(*this < Other) && !(Other < *this);
  }
};

struct Access {
  Sum Address;
  int64_t Bytes;
};

/// Whether `Read` likely sees what `Write` stored, in this thread or another.
/// Two parts of one buffer that a size keeps apart do not meet. From one
/// iteration to the next, only addresses that are visibly the same do.
bool meets(const Access &Write, const Access &Read, bool IsAcrossIterations);

} // namespace clang::tidy::cuda
