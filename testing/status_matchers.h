// Matchers for absl::Status and absl::StatusOr. Prebuilt abseil lacks its own.

#ifndef NAMEKEEP_TESTING_STATUS_MATCHERS_H_
#define NAMEKEEP_TESTING_STATUS_MATCHERS_H_

#include <cstdlib>
#include <iostream>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "gmock/gmock.h"

namespace namekeep {

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "") {
  *result_listener << StatusOf(arg);
  return arg.ok();
}

MATCHER_P(FailsWith, text, "") {
  *result_listener << StatusOf(arg);
  return !arg.ok() && absl::StrContains(StatusOf(arg).message(), text);
}

// For the steps that only set a test up.
template <typename T>
T ValueOrDie(absl::StatusOr<T> result) {
  if (!result.ok()) {
    std::cerr << "unexpected failure: " << result.status() << "\n";
    std::abort();
  }
  return *std::move(result);
}

}  // namespace namekeep

#endif  // NAMEKEEP_TESTING_STATUS_MATCHERS_H_
