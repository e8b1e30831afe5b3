// Prints the PTX that NVRTC makes of the standard input, with no header at hand.
#include <iostream>
#include <iterator>
#include <nvrtc.h>
#include <string>

int main() {
  const std::string source(std::istreambuf_iterator<char>(std::cin), {});
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source.c_str(), "module.cu", 0, nullptr, nullptr);
  const bool isGood = nvrtcCompileProgram(program, 0, nullptr) == NVRTC_SUCCESS;
  size_t size = 0;
  (isGood ? nvrtcGetPTXSize : nvrtcGetProgramLogSize)(program, &size);
  std::string text(size, '\0');
  (isGood ? nvrtcGetPTX : nvrtcGetProgramLog)(program, &text[0]);
  (isGood ? std::cout : std::cerr) << text.c_str();
  return !isGood;
}
