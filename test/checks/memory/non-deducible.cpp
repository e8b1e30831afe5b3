// RUN: rm -rf %t && mkdir %t && cp %S/Inputs/dead-overloads.h %t/
// RUN: sed 's| *//.*||' %s > %t/safe.cpp && cp %t/safe.cpp %t/all.cpp
// DEFINE: %{tidy} = %tidy --checks=-*,cuda-non-deducible-template-parameter
// RUN: %{tidy} --fix %t/safe.cpp -- | FileCheck %s --implicit-check-not=warning: --implicit-check-not='calls select' --implicit-check-not='alignment test'
// RUN: FileCheck %s --check-prefix=SAFE < %t/safe.cpp
// RUN: diff %S/Inputs/dead-overloads.h %t/dead-overloads.h
// RUN: %{tidy} --fix-notes %t/all.cpp -- > /dev/null
// RUN: FileCheck %s --check-prefix=ALL < %t/all.cpp
// RUN: FileCheck %s --check-prefix=HEADER < %t/dead-overloads.h
// RUN: echo 'int all = alone(1) + several(1) + boxed(1) + whole(1) + word(1) + shared(1) + Split<int>().later(1);' >> %t/all.cpp
// RUN: %nvcc -c %t/all.cpp -o %t/all.o
// After an error, clang drops the statement that gives the argument.
// RUN: echo 'template <class T> int f(int) { return 0; } int g() { return f<Missing>(0); }' > %t/broken.cpp
// RUN: not %{tidy} %t/broken.cpp -- | FileCheck %s --check-prefix=BROKEN --implicit-check-not=warning:
// BROKEN: error: use of undeclared identifier 'Missing'

#include "dead-overloads.h"
// CHECK-DAG: dead-overloads.h:3:{{.*}} warning: no call can select 'shared'
// CHECK-DAG: dead-overloads.h:6:{{.*}} warning: no call can select 'marked'
// HEADER: {{^}}inline int shared(int);
// HEADER: {{^}}inline int shared(int x) {
// HEADER: {{^}}{{\[\[}}nodiscard]] inline int marked(int x) {
#include <type_traits>

template <class T, int N> struct Tile {
  template <class Iterator> int read(const T *, T (&)[N]) { return 1; }
  // CHECK: [[@LINE-1]]:33: warning: no call can select 'read': its template parameter 'Iterator' cannot be deduced, and is never given
  // CHECK: [[@LINE+3]]:{{.*}} note: calls select this overload of 'read' instead
  // SAFE: template <class Iterator> int read(const T *
  // ALL: {{^}}  int read(const T *, T (&)[N])
  template <class Iterator> int read(Iterator, T (&)[N]) { return 2; }
  template <class Iterator> int read(Iterator, T (&)[N], int) { return 3; }
};
int readTwice(const float *f, const int *i) {
  float floats[4];
  int ints[2];
  return Tile<float, 4>().read(f, floats) + Tile<int, 2>().read(i, ints);
}

// A value argument cannot be meant for the type parameter above.
template <class Other> int byKind(Other other) { return other.template read<3>(); }

// Nothing competes, so the fix is safe, in every declaration.
template <class T, class Spare> int alone(T);
template <class T, class Spare> int alone(T) { return 0; }
// CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'alone'
// SAFE: {{^}}template <class T> int alone(T);
// SAFE: {{^}}template <class T> int alone(T) {
template <int, class A, class B, class T> int several(T) { return 0; }
// CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'several': its template parameter 1 cannot
// SAFE: {{^}}template <class T> int several(T)
template <template <class> class Box> int boxed(int) { return 0; }
// CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'boxed'
// SAFE: {{^}}int boxed(int)

template <class T> struct Split {
  template <class Spare> int later(T);
};
template <class T> template <class Spare> int Split<T>::later(T) { return 0; }
// CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'later'
// SAFE: {{^}}  int later(T);
// SAFE: {{^}}template <class T> int Split<T>::later(T)

template <class T, std::enable_if_t<std::is_integral<T>::value, int>> int whole(T) { return 0; }
// CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'whole'
// SAFE: value, int> = 0> int whole
template <class T, typename std::enable_if<sizeof(T) == 4>::type *> int word(T) { return 0; }
// CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'word'
// SAFE: ::type * = nullptr> int word

struct Handle {
  template <class Tag> Handle(int) : size(sizeof(Tag)) {}
  // CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'Handle': {{.*}} a constructor cannot be given one
  // ALL: template <class Tag> Handle(int)
  template <class T> operator T *() const { return nullptr; }
  int size;
};

namespace any {
template <class D> struct Policy {};
template <class D, class It> int spread(Policy<D> &, It, It) { return 1; }
} // namespace any
namespace fast {
template <class D> struct Policy : any::Policy<D> {};
template <class D, class It, class Test> int spread(Policy<D> &, It, It) { return 2; }
// CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'spread'
// CHECK: [[@LINE-6]]:{{.*}} note: calls select this overload of 'any::spread' instead
// SAFE: template <class D, class It, class Test> int spread
// ALL: template <class D, class It> int spread(Policy<D> &, It, It) { return 2; }
} // namespace fast

struct alignas(16) Quad { float lanes[4]; };
template <class T> T firstLane(const T *source) {
  return reinterpret_cast<const Quad *>(source)->lanes[0];
}
template <class Spare> float unchecked(const float *source) { return firstLane(source); }
// CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'unchecked'
// CHECK: [[@LINE-4]]:{{.*}} note: once selected, it casts its pointer to a wider type with no alignment test; cufetch::loadBlocked
// SAFE: template <class Spare> float unchecked
template <class Spare> float checked(const float *source) {
  // CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'checked'
  // SAFE: {{^}}float checked
  return reinterpret_cast<unsigned long>(source) % 16 ? *source : firstLane(source);
}

// Removing the parameter would define it twice.
int twin(int) { return 1; }
template <class Spare> int twin(int) { return 2; }
// CHECK: [[@LINE-1]]:{{.*}} warning: no call can select 'twin'
// CHECK: [[@LINE-3]]:{{.*}} note: calls select this overload
// ALL: template <class Spare> int twin(int)

// All that follows must stay quiet.
template <class T> T make(int) { return T(); }
template <class Spare, class T> T makeFrom(int) { return T(); }
template <int N> int scaled(int x) { return N * x; }
template <class T, class Spare = void> int defaulted(T) { return 0; }
template <class Spare = void> int defaultedEarlier(int);
template <class Spare> int defaultedEarlier(int) { return 0; }
template <class... Spare> int packed(int) { return 0; }
template <class Spare> int onlyDeclared(int);
template <class Spare> int removed(int) = delete;
template <class Tag> int &counter(int) { static int count; return count; }
template <class Tag> int given(int) { return 0; }
int give() { return given<void>(0); }
template <class Tag> int specialized(int) { return 0; }
template <> int specialized<char>(int) { return 1; }
template <class Tag> int instantiated(int) { return 0; }
template int instantiated<char>(int);
template <class Tag> int givenInTemplate(int) { return 0; }
template <class T> int giveLater() { return givenInTemplate<T>(0); }
struct Member { template <class Tag> int pick(int) { return 0; } };
template <class T> int pickLater(T object) { return object.template pick<T>(0); }
template <class T> struct Outer { template <class Tag> int inner(int) { return 0; } };
int callInner() { return Outer<int>().inner<char>(0); }
#define IGNORE(x)
template <int N> int asserted(int x) { IGNORE(N > 0); return x; }
template <int N> int elsewhere(int x) {
#ifdef OTHER
  x *= N;
#endif
  return x;
}
template <class Tag> int givenElsewhere(int) { return 0; }
#ifdef OTHER
int other = givenElsewhere<int>(0);
#endif
