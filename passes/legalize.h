#ifndef NAMEKEEP_PASSES_LEGALIZE_H_
#define NAMEKEEP_PASSES_LEGALIZE_H_

#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct LegalizeOptions {
  NameProfile profile;

  // Empty means every kind but signatures.
  std::vector<HolderKind> kinds;

  // Spares the main graph's inputs and outputs, and their dimensions.
  bool keep_interface = false;

  // Further diagnostics of the same code are counted, not described.
  size_t max_diagnostics_per_code = 10;

  // If set, it gives the new spellings; see SharedLegalNames.
  std::function<std::string_view(std::string_view)> new_name_of = nullptr;
};

// Makes names acceptable to a target.
//
// The mapping is one to one across the whole module: equal names stay equal and
// different ones different. Legal names keep their spelling, and a changed name
// is valid UTF-8. Pinned names stay, with a warning where they are not legal.
// Fails, changing no name, if the profile has too few names for the module.
class LegalizePass : public Pass {
 public:
  explicit LegalizePass(LegalizeOptions options)
      : options_(std::move(options)) {}

  std::string_view name() const override { return "legalize"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  LegalizeOptions options_;
};

// For LegalizeOptions::new_name_of, where several modules work together: a
// name gets one new spelling, which none of them has.
absl::StatusOr<std::function<std::string_view(std::string_view)>>
SharedLegalNames(absl::Span<const Module* const> modules,
                 const NameProfile& profile);

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_LEGALIZE_H_
