// Connects a fuzz target to libFuzzer.

#include <cstddef>
#include <cstdint>

#include "namekeep/fuzz/fuzz_target.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namekeep::fuzz::TestOneInput({reinterpret_cast<const char*>(data), size});
  return 0;
}

#ifdef NDEBUG_SANITIZER
// For a prebuilt abseil; see .bazelrc.
// NOLINTNEXTLINE: the sanitizer chose the name.
extern "C" const char* __asan_default_options() {
  return "allow_user_poisoning=0";
}
#endif
