#ifndef NAMEKEEP_SUPPORT_FILE_PATH_ERROR_H_
#define NAMEKEEP_SUPPORT_FILE_PATH_ERROR_H_

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"

namespace namekeep::file {

// Puts "PATH: " before the message of a failed status, if there is a path.
inline absl::Status AtPath(std::string_view path, const absl::Status& status) {
  if (status.ok() || path.empty()) return status;
  return Failure(status.code(), Say(Escape(path), ": ", status));
}

template <typename T>
absl::StatusOr<T> AtPath(std::string_view path, absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return AtPath(path, result.status());
}

// As in "PATH: cannot write: No space left on device".
inline absl::Status SystemError(std::string_view path, std::string_view action,
                                int error_number) {
  return AtPath(path, absl::ErrnoToStatus(error_number, action));
}

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_PATH_ERROR_H_
