// The passes that can be asked for by name.

#ifndef NAMEKEEP_API_PASSES_H_
#define NAMEKEEP_API_PASSES_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/api/options.h"
#include "namekeep/ir/module.h"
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
  bool is_built_in = false;
};

std::vector<PassRequest> AllPasses();

// A pass's options, and what runs it as they are then set.
struct ConfigurablePass {
  Options options;
  std::function<absl::StatusOr<PassResult>(Module&)> run;
};

// Makes a pass known by `name` to Model::Run, ParsePipeline and OptMain. `make`
// is called for each request. Call it before other threads use the library.
// Refuses a name that is taken, and a name or a key that a pipeline's text
// could not spell: those are of letters, digits, "-", "_" and ".".
absl::Status AddPass(std::string name, std::string summary,
                     std::function<ConfigurablePass()> make);

// For a pass with no options. Each run has a copy.
template <typename PassType>
absl::Status AddPass(const PassType& pass, std::string summary) {
  return AddPass(std::string(pass.name()), std::move(summary), [pass] {
    return ConfigurablePass{
        {}, [pass](Module& module) { return PassType(pass).Run(module); }};
  });
}

// For a pass that `make` makes from a struct. `declare` binds options to the
// fields of a default-made one.
template <typename Given, typename PassType>
absl::Status AddPass(std::string name, std::string summary,
                     Options (*declare)(Given&),
                     PassType (*make)(const Given&)) {
  return AddPass(std::move(name), std::move(summary), [declare, make] {
    const auto given = std::make_shared<Given>();
    return ConfigurablePass{declare(*given), [given, make](Module& module) {
                              return make(*given).Run(module);
                            }};
  });
}

// `text` is as in "name-fix{keep-unnamed unique=model},rename{prefix=p_}". A
// value in double quotes may hold blanks, commas and braces.
absl::StatusOr<std::vector<PassRequest>> ParsePipeline(std::string_view text);

}  // namespace namekeep

#endif  // NAMEKEEP_API_PASSES_H_
