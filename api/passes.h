// The passes that can be asked for by name.

#ifndef NAMEKEEP_API_PASSES_H_
#define NAMEKEEP_API_PASSES_H_

#include <functional>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/api/options.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct NameFixOptions;
struct PassContext;
struct RenameOptions;

// A pass, and what its options have been set to. Copies share those.
struct PassRequest {
  // "fix" is short for "name-fix".
  static absl::StatusOr<PassRequest> For(
      std::string_view name, absl::Span<const Setting> settings = {});

  Options options;
  // For Model, which calls `check` first.
  std::function<absl::StatusOr<PassResult>(PassContext&)> run;
  // Refuses options that are missing or do not go together.
  std::function<absl::Status()> check = absl::OkStatus;
  std::string_view name = "";     // NOLINT(readability-redundant-string-init)
  std::string_view summary = "";  // NOLINT(readability-redundant-string-init)
  // Where it runs on several models: each is called once, the first with all of
  // them before any has changed. Either may be null.
  std::function<absl::Status(absl::Span<const Module* const>)> before_all =
      nullptr;
  std::function<absl::Status(absl::Span<const Module* const>)> after_all =
      nullptr;
  // For what words cannot give, such as a function. Null for any other pass.
  NameFixOptions* fix = nullptr;
  RenameOptions* rename = nullptr;
};

std::vector<PassRequest> AllPasses();

// `text` is as in "name-fix{keep-unnamed unique=model},rename{prefix=p_}". A
// value in double quotes may hold blanks, commas and braces.
absl::StatusOr<std::vector<PassRequest>> ParsePipeline(std::string_view text);

}  // namespace namekeep

#endif  // NAMEKEEP_API_PASSES_H_
