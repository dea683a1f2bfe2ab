#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "namekeep/api/files/inputs.h"
#include "namekeep/api/requests.h"
#include "namekeep/api/requests/pass_context.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/lowering/canon_to_onnx.h"
#include "namekeep/lowering/keep_entry.h"
#include "namekeep/lowering/nn_to_canon.h"
#include "namekeep/lowering/tfl_to_nn.h"
#include "namekeep/matching/restore.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/dead_code.h"
#include "namekeep/passes/identity_elimination.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/normalize.h"
#include "namekeep/passes/topological_sort.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {

namespace internal {

Option KindsOption(std::vector<HolderKind>& target, const std::string& help,
                   bool with_functions) {
  std::vector<std::string> names(kHolderKinds.size());
  std::transform(kHolderKinds.begin(), kHolderKinds.end(), names.begin(),
                 HolderKindName);
  if (with_functions) names.emplace_back(HolderKindName(HolderKind::kFunction));
  const auto append = [&target](Words words) {
    target.push_back(
        HolderKindNamed(words.front()).value_or(HolderKind::kFunction));
    return absl::OkStatus();
  };
  return WithChoices({"kind", help, {}, append, /*repeats=*/true}, names);
}

absl::StatusOr<Module> ReadReference(const std::string& path,
                                     FileGuard& guard) {
  NK_ASSIGN_OR_RETURN(const ModelFile file,
                      OpenGuardedFile(path, kTheReference, guard));
  return ReadGuardedModel({file, nullptr, {}}, kTheReference, guard);
}

Option KeepInterfaceOption(bool& target) {
  return FlagOption("keep-interface", target,
                    "Leave the model's inputs and outputs, and their "
                    "dimensions, as they are");
}

Options MapOptions(std::string& path, bool& reverse) {
  return {PathOption(
              "map", path,
              "A saved map, a flat JSON object, or two columns of CSV or TSV"),
          FlagOption("reverse", reverse,
                     "Follow the map from the new names back to the old")};
}

}  // namespace internal

namespace {

// Runs a `PassType` that is made from `options`.
template <typename PassType, typename PassOptions>
auto Running(std::shared_ptr<PassOptions> options) {
  return [options = std::move(options)](PassContext& context) {
    options->max_diagnostics_per_code = context.max_diagnostics_per_code;
    return PassType(*options).Run(context.module);
  };
}

template <typename PassType>
PassRequest RequestPlain() {
  return {{},
          [](PassContext& context) { return PassType().Run(context.module); }};
}

PassRequest RequestNormalize() {
  const auto given = std::make_shared<NormalizeOptions>();
  return {{FlagOption(
              "drop-ranges", given->drops_ranges,
              "Ignore the ranges of types, as matching does. Results change")},
          [given](PassContext& context) {
            return NormalizePass(*given).Run(context.module);
          }};
}

internal::Registration Normalizing(Normalization step, std::string summary) {
  const auto run = [step](PassContext& context) {
    return NormalizePass({{step}, false, {}}).Run(context.module);
  };
  return {std::string(NormalizationName(step)), std::move(summary),
          [run] { return PassRequest{{}, run}; }};
}

PassRequest RequestFix() {
  const auto fix = std::make_shared<NameFixOptions>();
  const auto set_unique = [&unique = fix->unique](Words words) {
    unique = words.front() == "model" ? Uniqueness::kModel : Uniqueness::kScope;
    return absl::OkStatus();
  };
  PassRequest request = {
      {FlagOption("keep-unnamed", fix->keep_unnamed,
                  "Name only what the format requires to have a name"),
       WithChoices({"unique",
                    "Make names unique in each scope (the default), or "
                    "across the whole model",
                    {},
                    set_unique},
                   {"scope", "model"}),
       FlagOption("bind-in-order", fix->bind_in_order,
                  "Where a name is defined twice, make each read use the "
                  "latest definition before it"),
       FlagOption("last-constant-wins", fix->last_constant_wins,
                  "Where constants of one name differ, make every read use "
                  "the last, as onnxruntime does"),
       FlagOption("drop-stale", fix->drop_stale,
                  "Remove the annotations of names that no value has")},
      Running<NameFixPass>(fix)};
  request.fix = fix.get();
  return request;
}

PassRequest RequestLegalize() {
  struct Given : LegalizeOptions {
    ProfileChoice choice;
  };
  const auto given = std::make_shared<Given>();
  Options options = OptionsOf(given->choice);
  options.push_back(internal::KindsOption(
      given->kinds,
      "What to legalize; repeatable. The default is all but signatures"));
  options.push_back(internal::KeepInterfaceOption(given->keep_interface));
  PassRequest request = {
      options, Running<LegalizePass>(given), [given]() -> absl::Status {
        NK_ASSIGN_OR_RETURN(std::optional<NameProfile> profile,
                            given->choice.Get());
        if (!profile.has_value()) {
          return InvalidArgument(
              "say what is legal, with ",
              CiteOption("profile", absl::StrJoin(BuiltinProfileNames(), "|")),
              " or ", CiteOption("max-length", "N"));
        }
        given->profile = *std::move(profile);
        return absl::OkStatus();
      }};
  request.before_all =
      [given](absl::Span<const Module* const> all) -> absl::Status {
    NK_ASSIGN_OR_RETURN(given->new_name_of,
                        SharedLegalNames(all, given->profile));
    return absl::OkStatus();
  };
  request.after_all = [given](absl::Span<const Module* const> /*all*/) {
    given->new_name_of = nullptr;
    return absl::OkStatus();
  };
  return request;
}

PassRequest RequestAutoname() {
  return {{}, Running<AutonamePass>(std::make_shared<AutonameOptions>())};
}

PassRequest RequestAnonymize() {
  const auto given = std::make_shared<AnonymizeOptions>();
  return {
      {FlagOption("strip-docs", given->strip_docs,
                  "Remove doc strings, comments and the metadata of nodes (the "
                  "default)"),
       FlagOption("keep-docs", given->strip_docs, "Keep them",
                  /*sets_to=*/false),
       FlagOption(
           "strip-metadata", given->strip_metadata,
           "Remove metadata, the producer and associated files (the default)"),
       FlagOption("keep-metadata", given->strip_metadata, "Keep them",
                  /*sets_to=*/false),
       internal::KeepInterfaceOption(given->keep_interface)},
      Running<AnonymizePass>(given)};
}

PassRequest RequestRestore() {
  const auto path = std::make_shared<std::string>();
  const auto run = [path](PassContext& context) -> absl::StatusOr<PassResult> {
    NK_ASSIGN_OR_RETURN(const Module reference,
                        internal::ReadReference(*path, context.guard));
    return RestorePass(reference, {context.max_diagnostics_per_code})
        .Run(context.module);
  };
  return {{PathOption("from", *path,
                      "The model that has the names, in any format")},
          run,
          [path] {
            return path->empty() ? InvalidArgument(
                                       "say which model has the names, with " +
                                       CiteOption("from", "FILE"))
                                 : absl::OkStatus();
          }};
}

PassRequest RequestDeadCode() {
  const auto given = std::make_shared<DeadCodeOptions>();
  return {{FlagOption("assume-pure", given->assume_pure,
                      "Take no operator for one with side effects")},
          [given](PassContext& context) {
            return DeadCodePass(*given).Run(context.module);
          }};
}

PassRequest RequestKeepEntry() {
  const auto key = std::make_shared<std::optional<std::string>>();
  return {{TextOption("signature", "KEY", *key,
                      "Keep the graph of this signature, and not the first")},
          [key](PassContext& context) {
            return KeepEntryPass(*key).Run(context.module);
          }};
}

PassRequest RequestCanonToOnnx() {
  const auto opset = std::make_shared<std::optional<size_t>>();
  return {{NumberOption("opset", 0, *opset, "As for `convert`")},
          [opset](PassContext& context) {
            return CanonToOnnxPass(*opset).Run(context.module);
          }};
}

}  // namespace

std::vector<internal::Registration> internal::BuiltInPasses() {
  return {
      {"name-fix", "Repair duplicate, shadowing and missing names", RequestFix},
      {"rename", "Rename by name, position, expression, prefix or map",
       internal::RequestRename},
      {"legalize", "Make names acceptable to a target", RequestLegalize},
      {"autoname",
       "Replace serial numbers with names derived from the neighbours",
       RequestAutoname},
      {"anonymize", "Replace every name with an opaque one", RequestAnonymize},
      {"restore", "Copy names back from the model that this one was made from",
       RequestRestore},
      {"interface", "Order, add or resize a model's inputs and outputs",
       internal::RequestInterface},
      {"cut", "Keep the part of a model between some of its tensors",
       internal::RequestCut},
      {"dce", "Erase what no output needs", RequestDeadCode},
      {"eliminate-identities",
       "Erase Identity nodes, and keep the interface's names",
       RequestPlain<IdentityEliminationPass>},
      {"sort", "Put nodes after those that they read",
       RequestPlain<TopologicalSortPass>},
      {"normalize",
       "Bring an ONNX model to one spelling, by the next seven passes",
       RequestNormalize},
      Normalizing(Normalization::kInlineCalls,
                  "Put functions' bodies in the place of their calls"),
      Normalizing(Normalization::kSpellOut,
                  "Spell fused and quantised operators in plain ones"),
      Normalizing(
          Normalization::kStripRounding,
          "Put a Clip in the place of each Q/DQ pair, and skip pairs of casts"),
      Normalizing(Normalization::kFoldConstants,
                  "Compute known shapes and indices, and skip idle nodes"),
      Normalizing(Normalization::kSinkTransposes,
                  "Move transpositions on until they cancel"),
      Normalizing(Normalization::kFoldNorms,
                  "Fold paddings, factors and summands into layers"),
      Normalizing(Normalization::kFoldGains,
                  "Fold the factors and summands before a MatMul into it"),
      {"keep-entry", "Keep one graph of a TFLite model", RequestKeepEntry},
      {"tfl-to-nn", "Lower TFLite's operators to the nn:: dialect",
       RequestPlain<TflToNnPass>},
      {"nn-to-canon", "Make layouts, broadcasts and the interface explicit",
       RequestPlain<NnToCanonPass>},
      {"canon-to-onnx", "Lower the canon:: dialect to ONNX",
       RequestCanonToOnnx},
  };
}

}  // namespace namekeep
