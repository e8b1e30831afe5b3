# A texture's fix depends on files that a commit does not touch, so the hooks read the whole
# project. The cache keeps that quick.
- id: cuda-tidy
  name: cuda-tidy
  description: Finds CUDA texture references, removed API, and bind and load bugs.
  entry: cuda-tidy
  args: [.]
  language: system
  files: &sources '(?i)\.(cu|cuh|hu|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|inc|ipp|tcc|tpp|txx|cmake|mk|am|ac|sh)$|(^|/)(\.clang-tidy|CMakeLists\.txt|(GNU)?makefile[^/]*)$'
  pass_filenames: false
- id: cuda-tidy-fix
  name: cuda-tidy --fix
  description: Applies the fixes that keep behaviour, and reports what is left.
  entry: cuda-tidy --fix
  args: [.]
  language: system
  files: *sources
  pass_filenames: false
