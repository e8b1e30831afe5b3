// What host.cpp asks of each library. Input `i` holds the number `i`.
#pragma once

namespace cufetch { struct TextureReference; }

enum Form { parameter, slot };

struct Plugin {
  cufetch::TextureReference &(*own)(Form form);
  // These take any library's texture.
  int (*bind)(cufetch::TextureReference &texture, int input);
  void (*normalize)(cufetch::TextureReference &texture);
  // The number that a kernel finds in the library's own texture.
  int (*read)(Form form);
  bool (*isNormalized)(Form form);
  bool (*hasFailed)();
};
