#include "namekeep/api/requests.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "namekeep/api/requests/pass_context.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {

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
      TextOption("init-net", "FILE", target.init_net,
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
  return {TextOption("map-out", "FILE", target.map,
                     "Save the old and new names here, as a map"),
          TextOption("init-net-out", "FILE", target.init_net,
                     "Write the init net here")};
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
  return options;
}

}  // namespace namekeep
