// What each fuzz target defines, and what it may use.

#ifndef NAMEKEEP_FUZZ_FUZZ_TARGET_H_
#define NAMEKEEP_FUZZ_FUZZ_TARGET_H_

#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

namespace namekeep::fuzz {

// Aborts if a property fails to hold for `input`.
void TestOneInput(std::string_view input);

// The inputs to start from.
std::vector<std::string> Seeds();

inline void Require(bool holds, std::string_view property,
                    std::string_view detail = "") {
  if (holds) return;
  std::cerr << "does not hold: " << property << "\n" << detail << "\n";
  std::abort();
}

}  // namespace namekeep::fuzz

#endif  // NAMEKEEP_FUZZ_FUZZ_TARGET_H_
