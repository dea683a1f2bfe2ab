#include "namekeep/ir/locator.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep {
namespace {

// A path is repeated for everything below it, so its parts must stay short.
constexpr size_t kMaxPartBytes = 256;

constexpr size_t kMaxPathBytes = 2048;

std::string PathPart(std::string_view text) {
  return Escape(internal::TruncateUtf8(text, kMaxPartBytes));
}

std::string_view UseKindText(UseKind kind) {
  switch (kind) {
    case UseKind::kOperand:
      return "input";
    case UseKind::kAttribute:
      return "an attribute";
    case UseKind::kOutput:
      return "output";
    case UseKind::kDeclaration:
      return "a type declaration";
    case UseKind::kNodeAnnotation:
    case UseKind::kAnnotation:
    case UseKind::kParameter:
      return "an annotation";
    case UseKind::kBindingTarget:
    case UseKind::kBindingSource:
      return "a training binding";
    case UseKind::kSignature:
      return "a signature";
    case UseKind::kErased:
      break;
  }
  return "";
}

std::string_view ValueKindText(ValueKind kind) {
  if (kind == ValueKind::kInput) return "input";
  if (kind == ValueKind::kVariable) return "variable";
  return kind == ValueKind::kScratch ? "scratch value" : "initializer";
}

Diagnostic::Place Erased() { return {"", "(erased)", ""}; }

}  // namespace

void Locator::Number(GraphId graph) {
  if (numbered_.GetOrDefault(graph)) return;
  numbered_.Grow(graph) = true;
  uint32_t position = 0;
  for (const NodeId node : module_.nodes(graph)) {
    node_positions_.Grow(node) = position++;
  }
  // An input with a default goes by its place among the inputs.
  for (const auto values :
       {module_.initializers(graph), module_.inputs(graph)}) {
    position = 0;
    for (const ValueId value : values) {
      value_positions_.Grow(value) = position++;
    }
  }
  std::array<uint32_t, 2> stored = {};
  for (const ValueId value : module_.storage(graph)) {
    value_positions_.Grow(value) =
        stored[module_.kind(value) == ValueKind::kVariable ? 1 : 0]++;
  }
  position = 0;
  for (const UseId use : module_.output_uses(graph)) {
    output_positions_.Grow(use) = position++;
  }
}

void Locator::NumberSignatures() {
  if (signature_positions_.size() > 0) return;
  IdVector<SignatureId, std::array<uint32_t, 2>> ends(
      module_.signature_ids().size());
  uint32_t keys = 0;
  for (const SignatureId id : module_.signatures()) {
    const SignatureRole role = module_.role(id);
    signature_positions_.Grow(id) =
        role == SignatureRole::kKey
            ? keys++
            : ends[module_.key(id)][role == SignatureRole::kInput ? 0 : 1]++;
  }
}

uint32_t Locator::Position(NodeId node) {
  Number(module_.graph(node));
  return node_positions_[node];
}

std::string Locator::LastPartOfPath(GraphId graph) {
  if (module_.role(graph) == GraphRole::kMain) return "main";
  std::string part =
      module_.role(graph) == GraphRole::kFunction ? "function:" : "";
  if (const NodeId node = module_.parent_node(graph); node.valid()) {
    absl::StrAppend(&part, PathPart(module_.op(node)), "@", Position(node),
                    "/");
  }
  part += PathPart(module_.label(graph));
  if (const auto index = module_.list_index(graph)) {
    absl::StrAppend(&part, ".", *index);
  }
  return part;
}

std::string Locator::ScopePath(GraphId graph) {
  std::vector<GraphId> chain;
  for (; graph.valid(); graph = module_.enclosing_graph(graph)) {
    chain.push_back(graph);
  }
  std::reverse(chain.begin(), chain.end());
  for (size_t i = 0; i < chain.size(); ++i) {
    if (i < paths_.size() && paths_[i].first == chain[i]) continue;
    paths_.resize(i);
    std::string path = LastPartOfPath(chain[i]);
    if (i > 0) path = absl::StrCat(paths_.back().second, "/", path);
    if (i > 0 && path.size() > kMaxPathBytes) {
      path = absl::StrCat(paths_.front().second, "/#", chain[i].index());
    }
    paths_.emplace_back(chain[i], std::move(path));
  }
  return chain.empty() ? "" : paths_[chain.size() - 1].second;
}

Diagnostic::Place Locator::Locate(GraphId graph) {
  if (module_.is_erased(graph)) return Erased();
  return {"", ScopePath(graph), ""};
}

Diagnostic::Place Locator::Locate(NodeId node) {
  if (module_.is_erased(node)) return Erased();
  const std::string_view name = module_.name(node);
  return {
      "", ScopePath(module_.graph(node)),
      absl::StrCat("node ", Position(node), " (", PathPart(module_.op(node)),
                   name.empty() ? "" : " " + Quote(name), ")")};
}

Diagnostic::Place Locator::Locate(ValueId value) {
  if (module_.is_erased(value)) return Erased();
  const ValueKind kind = module_.kind(value);
  if (kind == ValueKind::kResult) {
    Diagnostic::Place place = Locate(module_.producer(value));
    absl::StrAppend(&place.detail, ", output ", module_.result_index(value));
    return place;
  }
  Diagnostic::Place place = Locate(module_.graph(value));
  if (kind == ValueKind::kUndefined) {
    place.detail = "undefined";
  } else {
    Number(module_.graph(value));
    place.detail =
        absl::StrCat(ValueKindText(kind), " ", value_positions_[value]);
  }
  return place;
}

Diagnostic::Place Locator::Locate(SignatureId id) {
  NumberSignatures();
  Diagnostic::Place place = Locate(module_.graph(id));
  place.detail =
      absl::StrCat("signature ", signature_positions_[module_.key(id)]);
  if (const SignatureRole role = module_.role(id);
      role != SignatureRole::kKey) {
    absl::StrAppend(&place.detail,
                    role == SignatureRole::kInput ? ", input " : ", output ",
                    signature_positions_[id]);
  }
  return place;
}

Diagnostic::Place Locator::Locate(Holder holder) {
  switch (holder.kind()) {
    case HolderKind::kValue:
      return Locate(holder.value());
    case HolderKind::kNode:
      return Locate(holder.node());
    case HolderKind::kGraph:
      return Locate(holder.graph());
    case HolderKind::kDim:
      return Locate(module_.graph(holder.dim()));
    case HolderKind::kSignature:
      return Locate(holder.signature());
    case HolderKind::kFunction:
      return Locate(holder.function());
    case HolderKind::kTensor:
      break;
  }
  // A tensor belongs to no one graph.
  return {"", "model", absl::StrCat("tensor ", holder.tensor().index())};
}

Diagnostic::Place Locator::Locate(UseId use) {
  if (module_.is_erased(use)) return Erased();
  const NodeId node = module_.user(use);
  Diagnostic::Place place =
      node.valid() ? Locate(node) : Locate(module_.graph(use));
  absl::StrAppend(&place.detail, node.valid() ? ", " : "",
                  UseKindText(module_.kind(use)));
  if (module_.kind(use) == UseKind::kOperand) {
    absl::StrAppend(&place.detail, " ",
                    use.index() - module_.operand_use(node, 0).index());
  } else if (module_.kind(use) == UseKind::kOutput) {
    Number(module_.graph(use));
    absl::StrAppend(&place.detail, " ", output_positions_[use]);
  }
  return place;
}

}  // namespace namekeep
