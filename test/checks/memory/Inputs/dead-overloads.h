#pragma once
template <class Spare> int shared(int);
template <class Spare> int shared(int x) { return x; }

template <class Spare>
[[nodiscard]] int marked(int x) { return x; }

// Only a file that includes this one can give it its argument.
template <class T> bool isSupported() { return true; }
