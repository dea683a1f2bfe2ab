// Errors for numbers that lead nowhere.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_RANGE_CHECKS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_RANGE_CHECKS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::tflite_format {

// As in "input 1 is tensor 9, but there are 3 tensors".
inline absl::Status CheckIndex(std::string_view subject, int64_t index,
                               std::string_view noun, size_t count) {
  if (index >= 0 && static_cast<uint64_t>(index) < count) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      subject, " ", noun, " ", index, ", which is out of range: there ",
      count == 1 ? "is " : "are ", internal::Plural(count, noun)));
}

// Puts "NOUN NUMBER: " before the message of a failed status.
inline absl::Status At(std::string_view noun, size_t number,
                       const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(),
          absl::StrCat(noun, " ", number, ": ", status.message())};
}

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_RANGE_CHECKS_H_
