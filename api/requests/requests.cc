#include "namekeep/api/requests.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "namekeep/api/files/inputs.h"
#include "namekeep/api/requests/pass_context.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/passes/check/fault_text.h"
#include "namekeep/passes/check/illegal_names.h"
#include "namekeep/passes/rename_regex.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"

namespace namekeep {

namespace {

absl::Status RequireCode(const std::string& code) {
  std::vector<std::string_view> codes = {internal::kIllegalNameCode,
                                         "unknown-name",
                                         "unfed-input",
                                         "reused",
                                         "unnamed",
                                         "pinned",
                                         "external-data-missing",
                                         "external-data-pointer",
                                         "external-data-outside",
                                         "external-data-short"};
  for (int kind = 0; kind <= static_cast<int>(FaultKind::kUnnamedSignatureEnd);
       ++kind) {
    codes.push_back(internal::FaultCode(static_cast<FaultKind>(kind)));
  }
  if (std::count(codes.begin(), codes.end(), code) > 0) return absl::OkStatus();
  internal::NearestNames nearest(code);
  for (const std::string_view each : codes) nearest.Offer(each);
  return absl::InvalidArgumentError(absl::StrCat(
      "no fault has the code ", Quote(code),
      nearest.Suggestion("; each message ends with its code, in brackets")
          .text));
}

Option KeysOption(std::vector<std::string>& target) {
  return TextsOption(
      "key", {"KEY"}, target,
      "Where the names stand in a JSON or YAML configuration, such as "
      "quantize.exclude; or which of its models is meant");
}

}  // namespace

absl::StatusOr<CheckOptions> CheckRequest::Get(
    const ReportOptions& report) const {
  CheckOptions options;
  options.report = report;
  NK_ASSIGN_OR_RETURN(options.profile, profile.Get());
  for (const std::string& given : ignored) {
    for (const std::string_view code : absl::StrSplit(given, ',')) {
      NK_RETURN_IF_ERROR(RequireCode(options.ignored.emplace_back(code)));
    }
  }
  if (side_files.empty() &&
      !(side_file_options.keys.empty() && side_file_options.format.empty())) {
    return InvalidArgument(CiteOption("key"), " and ",
                           CiteOption("side-format"), " need ",
                           CiteOption("side-file", "FILE"));
  }
  internal::FileGuard guard(/*copies=*/true);
  for (const std::string& path : side_files) {
    NK_ASSIGN_OR_RETURN(const auto input,
                        OpenGuardedText(path, "a side file", guard));
    options.side_files.push_back(
        {path, std::string(input->bytes()), side_file_options});
    NK_RETURN_IF_ERROR(file::AtPath(
        path, CheckSideFile(input->bytes(), Module(), "", side_file_options)
                  .status()));
  }
  return options;
}

absl::StatusOr<std::optional<NameProfile>> ProfileChoice::Get() const {
  if (name.empty() && !max_length.has_value()) return std::nullopt;
  NK_ASSIGN_OR_RETURN(NameProfile profile,
                      name.empty() ? NameProfile() : BuiltinProfile(name));
  profile.max_bytes =
      std::min(profile.max_bytes, max_length.value_or(SIZE_MAX));
  return profile;
}

Options OptionsOf(LoadOptions& target) {
  return {
      WithChoices(
          TextOption("format", "", target.format,
                     "Read the model as this format, whatever it looks like"),
          FormatNames()),
      PathOption("init-net", target.init_net,
                 "For a NetDef: the net that fills its weights, to be renamed "
                 "with it"),
      TextOption("op-prefix", "P", target.op_prefix,
                 "What a NetDef's operator types gain in IR text, and lose on "
                 "the way back; the default is caffe2::")};
}

Options OptionsOf(ProfileChoice& target) {
  return {WithChoices(TextOption("profile", "", target.name,
                                 "The target that is to accept the names"),
                      BuiltinProfileNames()),
          NumberOption("max-length", 1, target.max_length,
                       "The most bytes that a name may take")};
}

Options OptionsOf(CheckRequest& target) {
  Options options = OptionsOf(target.profile);
  options.push_back(
      TextsOption("ignore", {"CODE"}, target.ignored,
                  "Leave out the faults with this code; repeatable"));
  options.push_back(WithType(
      TextsOption(
          "side-file", {"FILE"}, target.side_files,
          "Fail on each name in this file that the model lacks; repeatable"),
      OptionType::kPath));
  options.push_back(KeysOption(target.side_file_options.keys));
  options.push_back(
      WithChoices(TextOption("side-format", "", target.side_file_options.format,
                             "Read the side files as this format"),
                  SideFileFormats()));
  return options;
}

Options OptionsOf(ListOptions& target) {
  const auto set_pattern = [&target](Words words) -> absl::Status {
    NK_ASSIGN_OR_RETURN(const RewriteRule rule, RegexRule(words.front(), ""));
    target.accepts = [rule](std::string_view name) {
      return rule.rewrite(name).has_value();
    };
    return absl::OkStatus();
  };
  return {FlagOption("interface", target.only_interface,
                     "List only the model's inputs and outputs"),
          FlagOption(
              "infer", target.infers,
              "Show the types, shapes and scales that follow from the graph"),
          {"match",
           "List only the names that have a match of this RE2 expression",
           {"RE"},
           set_pattern},
          WithChoices(
              TextsOption("kind", {}, target.kinds,
                          "List only this kind; repeatable"),
              {"input", "output", "initializer", "variable", "value", "node",
               "graph", "function", "tensor", "dim", "signature", "undefined"}),
          FlagOption("long", target.with_edges,
                     "Also show each value's producer and readers, and a "
                     "weight's size in bytes")};
}

Options OptionsOf(DiffOptions& target) {
  return {FlagOption("interface", target.only_interface,
                     "Compare only the names, order, types and shapes of "
                     "inputs and outputs"),
          PathOption("html", target.page,
                     "Also write the differences as one web page")};
}

Options OptionsOf(ConvertOptions& target) {
  return {
      FlagOption("from-signature", target.lowering.from_signature,
                 "Give ONNX's inputs and outputs the signature's names"),
      TextOption("signature", "KEY", target.lowering.signature,
                 "Lower the graph of this signature, and not the first"),
      NumberOption(
          "opset", 0, target.lowering.opset,
          "ONNX's, from 14 to 23; the default is 17, or what the model needs"),
      TextOption("around", "NAME", target.around,
                 "Draw only the part near the values and nodes of this name"),
      NumberOption("depth", 0, target.depth,
                   "How many nodes from there; the default is 2")};
}

Options OptionsOf(SaveOptions& target) {
  return {
      PathOption("map-out", target.map,
                 "Save the old and new names here, as a map"),
      PathOption("init-net-out", target.init_net, "Write the init net here"),
      TextsOption("trust-metadata", {"KEY"}, target.trusted_metadata,
                  "Keep this TFLite metadata as it is, since it does not "
                  "count tensors or operators; repeatable")};
}

Options OptionsOf(RemapRequest& target) {
  const auto set_kind = [&target](Words words) {
    target.kind = internal::HolderKindNamed(words.front());
    return absl::OkStatus();
  };
  Options options = internal::MapOptions(target.map, target.reverse);
  options.push_back(
      WithChoices({"kind",
                   "What a plain list holds, where its names do not tell",
                   {},
                   set_kind},
                  {"value", "node"}));
  options.push_back(WithChoices(
      TextOption("format", "", target.format,
                 "Read the file as this format, whatever it looks like"),
      SideFileFormats()));
  options.push_back(KeysOption(target.keys));
  options.push_back(
      TextsOption("carry", {"PLACE"}, target.carried,
                  "In a configuration, also rename what is spelled below this "
                  "key, or with * anywhere; repeatable"));
  options.push_back(TextsOption(
      "leave", {"PLACE"}, target.left,
      "Leave what is spelled below this key, since it is no name; repeatable"));
  options.push_back(FlagOption("strict", target.strict,
                               "Refuse if an entry cannot be placed"));
  return options;
}

}  // namespace namekeep
