#include "checks/base/source/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

using llvm::StringRef;
namespace path = llvm::sys::path;

std::string realPath(const llvm::Twine &Path, StringRef Base) {
  llvm::SmallString<256> Absolute(Path.str()), Real;
  if (!Base.empty())
    path::make_absolute(Base, Absolute);
  if (llvm::sys::fs::make_absolute(Absolute))
    return Path.str();
  if (!llvm::sys::fs::real_path(Absolute, Real))
    return Real.str().str();
  Real = realPath(path::parent_path(Absolute));
  path::append(Real, path::filename(Absolute));
  path::remove_dots(Real, /*remove_dot_dot=*/true);
  return Real.str().str();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

std::string relativePath(StringRef Path, StringRef Folder) {
  std::string Up;
  for (; !isWithin(Path, Folder); Folder = path::parent_path(Folder))
    Up += "../";
  return Up + Path.substr(Folder.size()).ltrim('/').str();
}

std::string displayPath(StringRef Path) {
  static const std::string Here = realPath(".");
  if (Path == Here)
    return ".";
  return isWithin(Path, Here) ? relativePath(Path, Here) : Path.str();
}

bool isCudaHeader(StringRef Path) {
  return llvm::is_contained({".cuh", ".hu"}, path::extension(Path).lower());
}

bool isScript(StringRef Path) {
  return llvm::is_contained(
      {".py", ".pyx", ".jl", ".java", ".cs", ".go", ".rs"},
      path::extension(Path).lower());
}

FileRole roleOf(StringRef Path) {
  // Only here does the letter case say something.
  if (Path.ends_with(".C"))
    return FileRole::CxxSource;
  if (isCudaHeader(Path))
    return FileRole::Header;
  return llvm::StringSwitch<FileRole>(path::extension(Path).lower())
      .Case(".cu", FileRole::CudaSource)
      .Cases({".cpp", ".cc", ".cxx", ".c++"}, FileRole::CxxSource)
      .Case(".c", FileRole::CSource)
      .Cases({".h", ".hh", ".hpp", ".hxx", ".inl", ".inc", ".ipp", ".tcc",
              ".tpp", ".txx"},
             FileRole::Header)
      .Default(FileRole::Other);
}

} // namespace clang::tidy::cuda
