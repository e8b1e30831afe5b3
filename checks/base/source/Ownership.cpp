#include "checks/base/source/Ownership.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

namespace path = llvm::sys::path;

/// A copy may have any of the runtime's parts, and each says what it is.
static bool holdsCopiedPart(StringRef Folder) {
  constexpr size_t HeadingBytes = 1024;
  std::error_code Error;
  for (llvm::sys::fs::directory_iterator Entry(Folder, Error), End;
       !Error && Entry != End; Entry.increment(Error))
    if (roleOf(Entry->path()) == FileRole::Header &&
        llvm::sys::fs::is_regular_file(Entry->path()))
      if (const auto Text = llvm::MemoryBuffer::getFile(Entry->path());
          Text && (*Text)
                      ->getBuffer()
                      .take_front(HeadingBytes)
                      .contains(CopiedPartMark))
        return true;
  return false;
}

static Owner classify(StringRef Folder) {
  const auto Has = [&](StringRef Name) {
    return llvm::sys::fs::exists(Folder + "/" + Name);
  };
  if (isWithin(Folder, PreludeFolder))
    return Owner::Prelude;
  if (path::filename(Folder) == "cufetch" &&
      (Has("texture.cuh") || holdsCopiedPart(Folder)))
    return Owner::Runtime;
  if ((Has("cuda_runtime_api.h") && Has("driver_types.h")) ||
      Has("__clang_cuda_runtime_wrapper.h"))
    return Owner::Toolkit;
  if (Folder == "/usr/include")
    return Owner::Library;
  const StringRef Parent = path::parent_path(Folder);
  const Owner Outer = Parent.empty() ? Owner::Project : ownerOfFolder(Parent);
  return Outer == Owner::Toolkit && path::filename(Folder) != "crt"
             ? Owner::Library
             : Outer;
}

Owner ownerOfFolder(StringRef Folder) {
  thread_local llvm::StringMap<Owner> Known;
  const auto Found = Known.find(Folder);
  return Found != Known.end() ? Found->second
                              : Known[Folder] = classify(Folder);
}

Owner ownerOf(StringRef File) { return ownerOfFolder(path::parent_path(File)); }

Owner ownerOf(SourceLocation Loc, const SourceManager &SM) {
  Owner Found = Owner::Project;
  if (const OptionalFileEntryRef File =
          SM.getFileEntryRefForID(SM.getFileID(SM.getExpansionLoc(Loc))))
    Found = ownerOfFolder(SM.getFileManager().getCanonicalName(File->getDir()));
  return Found == Owner::Project && SM.isInSystemHeader(Loc) ? Owner::Library
                                                             : Found;
}

bool isInMainSource(SourceLocation Loc, const SourceManager &SM) {
  return SM.isInMainFile(Loc) &&
         isSource(SM.getFilename(SM.getLocForStartOfFile(SM.getMainFileID())));
}

} // namespace clang::tidy::cuda
