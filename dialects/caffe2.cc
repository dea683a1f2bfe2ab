#include "namekeep/dialects/caffe2.h"

#include <algorithm>
#include <array>

namespace namekeep::dialects {
namespace {

constexpr std::array<std::string_view, 9> kRecurrentLists = {
    "recurrent_states",       "alias_src",     "alias_dst",
    "link_internal",          "link_external", "backward_link_internal",
    "backward_link_external", "param_grads",   "recompute_blobs_on_backward"};

std::string FieldsOf(std::string_view fields, bool debug_info) {
  std::string chosen;
  for (const wire::Field& field : wire::Fields(fields)) {
    if ((field.tag == kDebugInfoTag) == debug_info) chosen += field.whole;
  }
  return chosen;
}

}  // namespace

std::string DebugInfoIn(std::string_view fields) {
  return FieldsOf(fields, true);
}

std::string WithoutDebugInfo(std::string_view fields) {
  return FieldsOf(fields, false);
}

ArgumentUse UseOfArgument(std::string_view type, std::string_view argument) {
  if (type == "Do") {
    return argument == "inner_blobs" ? ArgumentUse::kNamesBlobs
                                     : ArgumentUse::kNone;
  }
  if (type != kRecurrent && type != kRecurrentGradient) {
    return ArgumentUse::kNone;
  }
  if (argument == "timestep") return ArgumentUse::kNamesOneBlob;
  if (argument == "step_net" || argument == "backward_step_net") {
    return ArgumentUse::kNetAsText;
  }
  return std::count(kRecurrentLists.begin(), kRecurrentLists.end(), argument) >
                 0
             ? ArgumentUse::kNamesBlobs
             : ArgumentUse::kNone;
}

std::optional<KeyRule> KeyRuleOf(std::string_view type) {
  if (type == "Load") return KeyRule{true, "source_blob_names"};
  if (type == "Save" || type == "Checkpoint") {
    return KeyRule{false, "blob_name_overrides"};
  }
  return std::nullopt;
}

}  // namespace namekeep::dialects
