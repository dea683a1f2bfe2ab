// A table with no name field, or one that is shared under several names, has
// to be copied. Offsets only lead forward, so the copy goes in front of the
// file, with copies of the tables above it. All below it stays where it is.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_FRONT_TABLES_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_FRONT_TABLES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/layout/layout.h"

namespace namekeep::tflite_format {

struct FrontTables {
  std::string bytes;         // From a new root on; empty if nothing is copied.
  std::vector<bool> copied;  // By site.
};

// Copies the sites that `needs_copy` says. `string_of` gives the position of a
// site's string behind the front, or 0 for none. The front's size is a multiple
// of `alignment`. Fails where a table has an unknown field that may be an
// offset.
absl::StatusOr<FrontTables> BuildFrontTables(
    const Layout& layout, const std::vector<bool>& needs_copy,
    absl::FunctionRef<uint64_t(size_t site)> string_of, uint64_t alignment);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_FRONT_TABLES_H_
