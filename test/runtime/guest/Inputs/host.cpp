// usage: host FIRST SECOND
// Loads two libraries of plugin.cu in each way, and unloads them again.
#include "plugin.h"

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <initializer_list>

struct Library {
  Library(const char *file, int scope) : path(file), handle(dlopen(file, RTLD_LAZY | scope)) {
    if (!handle)
      std::puts(dlerror()), std::exit(1);
  }
  void unload() {
    dlclose(handle);
    assert(!dlopen(path, RTLD_LAZY | RTLD_NOLOAD));
  }
  const Plugin *operator->() const { return static_cast<const Plugin *>(dlsym(handle, "plugin")); }

  const char *path;
  void *handle;
};

int main(int, char **paths) {
  for (const int scope : {RTLD_LOCAL, RTLD_GLOBAL})
    for (const int order : {0, 1}) {
      Library first(paths[1 + order], scope), second(paths[2 - order], scope);
      for (const Form form : {parameter, slot}) {
        assert(second->bind(first->own(form), 1) == 0);
        assert(second->bind(second->own(form), 2) == 0);
        assert(first->read(form) == 1 && second->read(form) == 2);
        assert(first->bind(first->own(form), 2) == 0);
        assert(first->bind(second->own(form), 3) == 0);
        assert(first->read(form) == 2 && second->read(form) == 3);
        second->normalize(first->own(form));
        assert(first->isNormalized(form) && !second->isNormalized(form));
      }
      // A failure shows in the library that made the call.
      assert(!first->hasFailed() && !second->hasFailed());
      assert(second->bind(first->own(slot), -1) != 0);
      assert(!first->hasFailed() && second->hasFailed());

      second.unload();
      for (const Form form : {parameter, slot}) {
        assert(first->read(form) == 2);
        assert(first->bind(first->own(form), 4) == 0 && first->read(form) == 4);
      }
      first.unload();
    }
  std::puts("passed");
}
