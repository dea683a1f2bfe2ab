#include "namekeep/passes/rename/derived_names.h"

#include <cstddef>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/entities.h"
#include "namekeep/passes/analysis/constants.h"
#include "namekeep/passes/rename/serial_names.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::internal {
namespace {

constexpr std::string_view kWeight = "weight";
constexpr std::string_view kBias = "bias";
constexpr std::string_view kSeparators = "./_";

// Many holders may borrow from one neighbour, and must not multiply its length.
constexpr size_t kMaxBorrowedBytes = 256;

std::string_view Borrow(std::string_view text) {
  return TruncateUtf8(text, kMaxBorrowedBytes);
}

// "fc1." for "fc1.bias"; empty for a name that is no parameter's.
std::string_view StartOfParameter(std::string_view name) {
  if (name.size() > kMaxBorrowedBytes ||
      (!absl::ConsumeSuffix(&name, kWeight) &&
       !absl::ConsumeSuffix(&name, kBias))) {
    return "";
  }
  return name.size() > 1 && absl::StrContains(kSeparators, name.back()) ? name
                                                                        : "";
}

// "/encoder/fc1/" for "/encoder/fc1/MatMul"; empty for a name that is no path.
std::string_view FolderOf(std::string_view node_name) {
  const std::string_view folder = node_name.substr(0, node_name.rfind('/') + 1);
  return folder.find_first_not_of('/') == std::string_view::npos ? "" : folder;
}

// "layers.0.fc." for "/layers/layers.0/fc/": PyTorch repeats a container's name
// in those of its items.
std::string ModulePath(std::string_view folder) {
  const std::vector<std::string_view> parts =
      absl::StrSplit(folder, '/', absl::SkipEmpty());
  std::string path;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string part = absl::StrCat(parts[i], ".");
    if (i + 1 == parts.size() || !absl::StartsWith(parts[i + 1], part)) {
      path += part;
    }
  }
  return path;
}

}  // namespace

DerivedNames::DerivedNames(const Module& module)
    : module_(module),

      readers_(module.value_ids().size()),
      parameter_starts_(module.node_ids().size()) {
  for (const UseId use : module.use_ids()) {
    const ValueId value = module.value(use);
    if (!value.valid() || module.kind(use) != UseKind::kOperand) continue;
    const NodeId node = module.user(use);
    if (parameter_starts_[node].empty() && IsConstant(module, value)) {
      parameter_starts_[node] = StartOfParameter(module.name(value));
    }
    Readers& readers = readers_[value];
    if (!readers.first.valid()) {
      readers.first = use;
    } else if (module.user(readers.first) != node) {
      readers.is_shared = true;
      readers.roles_differ |=
          module.op(node) != module.op(module.user(readers.first)) ||
          RoleOf(use) != RoleOf(readers.first);
    }
  }
}

std::string_view DerivedNames::RoleOf(UseId operand) const {
  const NodeId node = module_.user(operand);
  const size_t index = operand.index() - module_.operand_use(node, 0).index();
  // Each node is asked about several times, and mostly after one of its kind.
  if (module_.kind(node).data() != last_kind_) {
    last_kind_ = module_.kind(node).data();
    last_operator_ = dialects::OperatorOf(module_, node);
  }
  return last_operator_.OperandRole(index);
}

std::string_view DerivedNames::TellingName(NodeId node) const {
  const std::string_view name = Borrow(module_.name(node));
  return IsSerialName(name) ? "" : name;
}

NodeId DerivedNames::SoleReader(NodeId node) const {
  const auto results = module_.results(node);
  if (results.empty() || !results.front().valid()) return {};
  const Readers& readers = readers_[results.front()];
  return readers.first.valid() && !readers.is_shared
             ? module_.user(readers.first)
             : NodeId();
}

// A layer that takes no bias has it on the addition that follows.
std::string_view DerivedNames::ParameterStart(NodeId node) const {
  if (!parameter_starts_[node].empty()) return parameter_starts_[node];
  const NodeId next = SoleReader(node);
  const bool has_weight = module_.operands(node).size() == 2 &&
                          RoleOf(module_.operand_use(node, 1)) == kWeight;
  return has_weight && next.valid() &&
                 dialects::OperatorOf(module_, next).Has(dialects::kAdds)
             ? parameter_starts_[next]
             : "";
}

std::string DerivedNames::ForNode(NodeId node) const {
  const std::string_view op = Borrow(module_.op(node));
  if (const std::string_view start = ParameterStart(node); !start.empty()) {
    return absl::StrCat(start.substr(0, start.size() - 1), "/", op);
  }
  const NodeId next = SoleReader(node);
  std::string stem =
      absl::StrCat(next.valid() ? FolderOf(TellingName(next)) : "", op);
  // With a number, the stem must not look like a serial number itself.
  if (IsSerialName(stem + "_1")) stem += "_op";
  return stem;
}

std::string DerivedNames::ForConstant(
    ValueId value, const IdVector<NodeId, NameId>& titles) const {
  const Readers& readers = readers_[value];
  if (!readers.first.valid() || readers.roles_differ) return "constant";
  const NodeId reader = module_.user(readers.first);
  const std::string_view role = RoleOf(readers.first);
  const bool is_parameter =
      role == kWeight || role == kBias || absl::StartsWith(role, "running_");
  if (is_parameter) {
    if (const std::string_view start = ParameterStart(reader); !start.empty()) {
      return absl::StrCat(start, role);
    }
    if (const std::string_view folder = FolderOf(TellingName(reader));
        !folder.empty()) {
      return absl::StrCat(ModulePath(folder), role);
    }
  }
  const std::string_view owner = readers.is_shared && !is_parameter
                                     ? module_.op(reader)
                                     : module_.names().text(titles[reader]);
  return absl::StrCat(Borrow(owner), "_", role.empty() ? "constant" : role);
}

std::string DerivedNames::ForValue(
    ValueId value, const IdVector<NodeId, NameId>& titles) const {
  if (IsConstant(module_, value)) return ForConstant(value, titles);
  if (const NodeId producer = module_.producer(value); producer.valid()) {
    return absl::StrCat(Borrow(module_.names().text(titles[producer])),
                        "_output_", module_.result_index(value));
  }
  if (module_.kind(value) == ValueKind::kScratch) return "scratch";
  if (module_.kind(value) == ValueKind::kVariable) {
    const UseId use = readers_[value].first;
    if (!use.valid()) return "variable";
    return absl::StrCat(Borrow(module_.names().text(titles[module_.user(use)])),
                        "_state");
  }
  const NodeId owner = module_.parent_node(module_.graph(value));
  return owner.valid()
             ? absl::StrCat(Borrow(module_.names().text(titles[owner])),
                            "_input")
             : "argument";
}

}  // namespace namekeep::internal
