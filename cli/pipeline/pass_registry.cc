#include "namekeep/cli/pipeline/pass_registry.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "namekeep/cli/pipeline/pass_options.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/lowering/canon_to_onnx.h"
#include "namekeep/lowering/keep_entry.h"
#include "namekeep/lowering/nn_to_canon.h"
#include "namekeep/lowering/tfl_to_nn.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/dead_code.h"
#include "namekeep/passes/identity_elimination.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_regex.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/passes/topological_sort.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"

namespace namekeep::cli {
namespace {

using Made = absl::StatusOr<std::unique_ptr<Pass>>;

// What a pass is to say about itself is what it asks of `given`, so each asks
// for all of its options before it may fail.
struct Entry {
  std::string_view name;
  std::string_view summary;
  Made (*make)(PassOptions& given, size_t max_diagnostics);
};

std::vector<HolderKind> KindsIn(PassOptions& given) {
  std::vector<HolderKind> kinds;
  for (const std::string& name : given.Texts("kind", "KIND")) {
    const std::optional<HolderKind> kind = internal::HolderKindNamed(name);
    kind.has_value() ? kinds.push_back(*kind)
                     : given.Reject("there is no kind " + Quote(name));
  }
  return kinds;
}

Made MakeFix(PassOptions& given, size_t max_diagnostics) {
  NameFixOptions options;
  options.max_diagnostics_per_code = max_diagnostics;
  options.keep_unnamed = given.Flag("keep-unnamed");
  options.bind_in_order = given.Flag("bind-in-order");
  options.last_constant_wins = given.Flag("last-constant-wins");
  const std::string unique =
      given.Text("unique", "scope|model").value_or("scope");
  if (unique == "model") options.unique = Uniqueness::kModel;
  if (unique != "model" && unique != "scope") {
    given.Reject("unique is scope or model, not " + Quote(unique));
  }
  return std::make_unique<NameFixPass>(options);
}

Made MakeRename(PassOptions& given, size_t max_diagnostics) {
  RenameOptions options;
  options.max_diagnostics_per_code = max_diagnostics;
  for (const std::string& rule : given.Texts("set", "OLD=NEW")) {
    const size_t at = rule.rfind('=');
    at != std::string::npos
        ? options.names.push_back({rule.substr(0, at), rule.substr(at + 1)})
        : given.Reject("set takes OLD=NEW, not " + Quote(rule));
  }
  const std::optional<std::string> regex = given.Text("regex", "RE");
  const std::optional<std::string> replacement =
      given.Text("replacement", "REPL");
  options.prefix = given.Text("prefix", "P").value_or("");
  options.from_signature = given.Flag("from-signature");
  options.kinds = KindsIn(given);
  options.scopes = given.Texts("scope", "PATH");
  options.keep_interface = given.Flag("keep-interface");
  if (regex.has_value() != replacement.has_value()) {
    return absl::InvalidArgumentError("regex and replacement go together");
  }
  if (regex.has_value()) {
    NK_ASSIGN_OR_RETURN(options.rewrites.emplace_back(),
                        RegexRule(*regex, *replacement));
  } else if (options.names.empty() && options.prefix.empty() &&
             !options.from_signature) {
    return absl::InvalidArgumentError(
        "give a rule: set, regex, prefix or from-signature");
  }
  return std::make_unique<RenamePass>(std::move(options));
}

Made MakeLegalize(PassOptions& given, size_t max_diagnostics) {
  LegalizeOptions options;
  options.max_diagnostics_per_code = max_diagnostics;
  const std::optional<std::string> profile =
      given.Text("profile", absl::StrJoin(BuiltinProfileNames(), "|"));
  const std::optional<std::string> max_length = given.Text("max-length", "N");
  options.kinds = KindsIn(given);
  options.keep_interface = given.Flag("keep-interface");
  if (!profile.has_value() && !max_length.has_value()) {
    return absl::InvalidArgumentError("give a profile or a max-length");
  }
  if (profile.has_value()) {
    NK_ASSIGN_OR_RETURN(options.profile, BuiltinProfile(*profile));
  }
  size_t bytes = options.profile.max_bytes;
  if (max_length.has_value() &&
      (!absl::SimpleAtoi(*max_length, &bytes) || bytes == 0)) {
    return absl::InvalidArgumentError(
        "max-length takes a number of bytes from 1, not " + Quote(*max_length));
  }
  options.profile.max_bytes = std::min(options.profile.max_bytes, bytes);
  return std::make_unique<LegalizePass>(std::move(options));
}

Made MakeAutoname(PassOptions& /*given*/, size_t max_diagnostics) {
  return std::make_unique<AutonamePass>(AutonameOptions{max_diagnostics});
}

Made MakeAnonymize(PassOptions& given, size_t max_diagnostics) {
  AnonymizeOptions options;
  options.max_diagnostics_per_code = max_diagnostics;
  options.keep_interface = given.Flag("keep-interface");
  const auto strips = [&](const char* strip, const char* keep) {
    const bool is_asked = given.Flag(strip);
    const bool keeps = given.Flag(keep);
    if (is_asked && keeps) {
      given.Reject(
          absl::StrCat(strip, " and ", keep, " contradict each other"));
    }
    return !keeps;
  };
  options.strip_docs = strips("strip-docs", "keep-docs");
  options.strip_metadata = strips("strip-metadata", "keep-metadata");
  return std::make_unique<AnonymizePass>(options);
}

Made MakeDeadCode(PassOptions& given, size_t /*max_diagnostics*/) {
  return std::make_unique<DeadCodePass>(
      DeadCodeOptions{given.Flag("assume-pure")});
}

Made MakeKeepEntry(PassOptions& given, size_t /*max_diagnostics*/) {
  return std::make_unique<KeepEntryPass>(given.Text("signature", "KEY"));
}

template <typename PassWithoutOptions>
Made MakePlain(PassOptions& /*given*/, size_t /*max_diagnostics*/) {
  return std::make_unique<PassWithoutOptions>();
}

constexpr std::array<Entry, 12> kEntries = {{
    {"name-fix",
     "Repair duplicate, shadowing and missing names; also called fix", MakeFix},
    {"rename", "Rename by name, expression, prefix or signature", MakeRename},
    {"legalize", "Make names acceptable to a target", MakeLegalize},
    {"autoname", "Replace serial numbers with readable names", MakeAutoname},
    {"anonymize", "Replace every name with an opaque one", MakeAnonymize},
    {"dce", "Erase what no output needs", MakeDeadCode},
    {"eliminate-identities",
     "Erase Identity nodes, and keep the interface's names",
     MakePlain<IdentityEliminationPass>},
    {"sort", "Put nodes after those that they read",
     MakePlain<TopologicalSortPass>},
    {"keep-entry", "Keep one graph of a TFLite model", MakeKeepEntry},
    {"tfl-to-nn", "Lower TFLite's operators to the nn:: dialect",
     MakePlain<TflToNnPass>},
    {"nn-to-canon", "Make layouts, broadcasts and the interface explicit",
     MakePlain<NnToCanonPass>},
    {"canon-to-onnx", "Lower the canon:: dialect to ONNX",
     MakePlain<CanonToOnnxPass>},
}};

Made MakePass(std::string_view name, std::string_view& rest,
              size_t max_diagnostics) {
  internal::NearestNames nearest(name);
  for (const Entry& entry : kEntries) {
    nearest.Offer(entry.name);
    if (entry.name != (name == "fix" ? "name-fix" : name)) continue;
    PassOptions given(rest);
    Made pass = entry.make(given, max_diagnostics);
    const absl::Status status =
        given.Finish().ok() ? pass.status() : given.Finish();
    if (status.ok()) return pass;
    return absl::InvalidArgumentError(
        absl::StrCat("pass ", Quote(name), ": ", status.message()));
  }
  return absl::NotFoundError(absl::StrCat(
      "there is no pass ", Quote(name),
      nearest.Suggestion("; `namekeep opt --list-passes` shows them")));
}

}  // namespace

std::string DescribePasses() {
  std::string text;
  for (const Entry& entry : kEntries) {
    std::string_view nothing;
    PassOptions given(nothing);
    entry.make(given, 0).IgnoreError();
    absl::StrAppendFormat(&text, "%-20s %s\n", entry.name, entry.summary);
    if (!given.asked().empty()) {
      absl::StrAppendFormat(&text, "%-20s {%s}\n", "", given.asked());
    }
  }
  return text;
}

absl::Status AddPasses(std::string_view passes, size_t max_diagnostics_per_code,
                       Pipeline& pipeline) {
  do {
    const std::string_view name = passes.substr(0, passes.find_first_of("{,"));
    passes.remove_prefix(name.size());
    NK_ASSIGN_OR_RETURN(std::unique_ptr<Pass> pass,
                        MakePass(absl::StripAsciiWhitespace(name), passes,
                                 max_diagnostics_per_code));
    pipeline.Add(std::move(pass));
    passes = absl::StripLeadingAsciiWhitespace(passes);
  } while (absl::ConsumePrefix(&passes, ","));
  if (passes.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError("expected \",\" between passes, before " +
                                    Quote(passes));
}

}  // namespace namekeep::cli
