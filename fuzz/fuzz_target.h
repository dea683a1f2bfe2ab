// What each fuzz target defines, and what it may use.

#ifndef NAMEKEEP_FUZZ_FUZZ_TARGET_H_
#define NAMEKEEP_FUZZ_FUZZ_TARGET_H_

#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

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

template <typename T>
T Expect(absl::StatusOr<T> result, std::string_view property) {
  Require(result.ok(), property, result.status().message());
  return *std::move(result);
}

}  // namespace namekeep::fuzz

#endif  // NAMEKEEP_FUZZ_FUZZ_TARGET_H_
