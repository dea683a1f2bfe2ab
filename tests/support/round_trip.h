// Runs naming passes from bytes to bytes, of ONNX or TFLite.

#ifndef NAMEKEEP_TESTS_SUPPORT_ROUND_TRIP_H_
#define NAMEKEEP_TESTS_SUPPORT_ROUND_TRIP_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/rename_rules.h"

namespace namekeep {

struct Renamed {
  std::string model;
  std::string map;  // As --map-out writes it.
  bool changed = false;
  std::vector<Diagnostic> diagnostics;
};

// Dies if a refused pass changed the module, or if an accepted one left it
// unwritable.
absl::StatusOr<Renamed> RunOnBytes(std::string_view model, Pass&& pass);

// Whether a pass has declined to choose between two readings of a name.
bool IsRefusalToGuess(const absl::Status& status);

// With bind_in_order, so that it refuses nothing.
NameFixPass FixInOrder();

// As `rename --map`, with `options` for all else.
absl::StatusOr<Renamed> ApplyMap(std::string_view model, std::string_view map,
                                 RenameOptions options = {});

// As `rename --map --reverse`.
absl::StatusOr<Renamed> Undo(const Renamed& renamed);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_ROUND_TRIP_H_
