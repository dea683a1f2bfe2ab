// Prebuilt protobuf calls two functions that only libstdc++ 13 and 14 brought.
// With these, the extension also loads beside an older one.

#include <exception>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void _ZSt21ios_base_library_initv() {}
extern "C" void __cxa_call_terminate(void* /*exception*/) noexcept {
  std::terminate();
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
