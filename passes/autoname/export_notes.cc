#include "namekeep/passes/autoname/export_notes.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/ir/source.h"

namespace namekeep::internal {
namespace {

constexpr std::string_view kScopesKey = "pkg.torch.onnx.name_scopes";
constexpr std::string_view kCallKey = "pkg.torch.onnx.fx_node";
constexpr std::string_view kFoldedKey = "pkg.onnxscript.optimizer.folded_from";
constexpr std::string_view kNoModule =
    "_empty_nn_module_stack_from_metadata_hook";
constexpr std::string_view kNodePrefix = "node_";

// Of a list of strings, as Python prints it.
std::vector<std::string_view> ItemsOf(std::string_view list) {
  if (!absl::ConsumePrefix(&list, "['") || !absl::ConsumeSuffix(&list, "']")) {
    return {};
  }
  return absl::StrSplit(list, "', '");
}

bool IsInIdentifier(unsigned char c) {
  return c == '_' || absl::ascii_isalnum(c);
}

// Each follows a "%".
std::vector<std::string_view> IdentifiersIn(std::string_view call) {
  if (call.empty()) return {};
  std::vector<std::string_view> parts = absl::StrSplit(call, '%');
  parts.erase(parts.begin());
  for (std::string_view& part : parts) {
    part = part.substr(
        0, std::find_if_not(part.begin(), part.end(), IsInIdentifier) -
               part.begin());
  }
  return parts;
}

}  // namespace

ExportNotes::ExportNotes(const Module& module) {
  if (module.source() == nullptr || module.text_edits().stripped != 0) return;
  module.source()->ForEachMetadata(
      [&](Holder holder, std::string_view key, std::string_view text) {
        if (key == kCallKey && holder.node().valid()) {
          AddCall(holder.node(), text);
        } else if (key == kScopesKey && holder.node().valid()) {
          // The last is the call's own name.
          const std::vector<std::string_view> scopes = ItemsOf(text);
          if (scopes.size() > 1 && scopes[scopes.size() - 2] != kNoModule) {
            nodes_.Grow(holder.node()).path = scopes[scopes.size() - 2];
          }
        } else if (key == kFoldedKey && holder.value().valid()) {
          const std::vector<std::string_view> sources = ItemsOf(text);
          if (sources.size() == 1) {
            folded_[module.name(holder.value())] = sources[0];
          }
        }
      });
  if (identifiers_.empty()) return;
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node)) continue;
    // A layer that has absorbed a normalisation has the notes of that.
    if (absl::StrContains(nodes_.GetOrDefault(node).call, "batch_norm") &&
        dialects::OperatorOf(module, node).Has(dialects::kHasFilters)) {
      nodes_[node] = {PathOfResult(node), "", true};
    }
    // A node that a quantiser has replaced has none, but shows its call's name.
    std::string_view stem = BeforeQuantizersSuffix(module.name(node));
    const auto results = module.results(node);
    if (stem != module.name(node) && absl::ConsumePrefix(&stem, kNodePrefix) &&
        !results.empty() && results[0].valid() &&
        BeforeQuantizersSuffix(module.name(results[0])) == stem) {
      identifiers_.insert(stem);
    }
  }
}

void ExportNotes::AddCall(NodeId node, std::string_view call) {
  nodes_.Grow(node).call = call;
  for (const std::string_view identifier : IdentifiersIn(call)) {
    if (!identifier.empty()) identifiers_.insert(identifier);
  }
}

bool ExportNotes::MadeUpForNode(std::string_view name) const {
  if (identifiers_.empty() || !absl::ConsumePrefix(&name, kNodePrefix)) {
    return false;
  }
  // Or an operator and a counter, as in "node_Sqrt_24".
  return identifiers_.contains(name) ||
         (!name.empty() && absl::ascii_isupper(name.front()) &&
          absl::ascii_isdigit(name.back()));
}

bool ExportNotes::Reads(NodeId node, std::string_view tensor) const {
  std::string spelled = absl::AsciiStrToLower(tensor);
  std::replace_if(
      spelled.begin(), spelled.end(), [](char c) { return !IsInIdentifier(c); },
      '_');
  const std::vector<std::string_view> given =
      IdentifiersIn(nodes_.GetOrDefault(node).call);
  // A parameter, or a buffer.
  return std::count(given.begin(), given.end(), "p_" + spelled) > 0 ||
         std::count(given.begin(), given.end(), "b_" + spelled) > 0;
}

std::string_view ExportNotes::FoldedFrom(std::string_view constant) const {
  const auto found = folded_.find(constant);
  return found != folded_.end() ? found->second : "";
}

}  // namespace namekeep::internal
