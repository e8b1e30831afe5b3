// TextureIterator in Thrust's and CUB's algorithms.
// REQUIRES: gpu
// RUN: %nvcc -std=c++17 %s -o %t
// RUN: %t

#include <cufetch/texture_iterator.cuh>

#include "expect.cuh"

#include <cub/device/device_reduce.cuh>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <numeric>
#include <vector>

static_assert(
    std::is_same<thrust::iterator_system<cufetch::TextureIterator<int>>::type,
                 thrust::device_system_tag>::value,
    "");

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test.
int main() {
  const int count = 100003;
  std::vector<double> values(count + 1);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = noise(i);
  values[777] = 1000;
  const double sum = std::accumulate(values.begin() + 1, values.end(), 0.0);
  const thrust::device_vector<double> pool(values);
  const cufetch::TextureRange<double> range(pool.data().get() + 1, count);
  REQUIRE(range.status());

  EXPECT(thrust::reduce(range.begin(), range.end()) == sum);
  const auto largest = thrust::max_element(range.begin(), range.end());
  EXPECT(largest - range.begin() == 776 && *largest == 1000);
  EXPECT(thrust::equal(thrust::make_reverse_iterator(range.end()),
                       thrust::make_reverse_iterator(range.begin()),
                       pool.rbegin()));

  thrust::device_vector<double> results(count);
  thrust::inclusive_scan(range.begin(), range.end(), results.begin());
  EXPECT(results.back() == sum);

  std::vector<double> copied(count);
  thrust::copy(range.begin(), range.end(), copied.begin());
  EXPECT(std::equal(copied.begin(), copied.end(), values.begin() + 1));

  size_t bytes = 0;
  REQUIRE(cub::DeviceReduce::Sum(nullptr, bytes, range.begin(),
                                 results.data().get(), count));
  thrust::device_vector<char> scratch(bytes);
  REQUIRE(cub::DeviceReduce::Sum(scratch.data().get(), bytes, range.begin(),
                                 results.data().get(), count));
  EXPECT(results.front() == sum);

  using Complex = thrust::complex<double>;
  const thrust::device_vector<Complex> numbers(1000, Complex(1, -2));
  const cufetch::TextureRange<Complex> some(numbers.data().get() + 1, 999);
  EXPECT(thrust::reduce(some.begin(), some.end()) == Complex(999, -1998));
  return verdict();
}
