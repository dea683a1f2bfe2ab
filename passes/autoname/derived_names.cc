#include "namekeep/passes/autoname/derived_names.h"

#include <cstddef>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/passes/analysis/constants.h"
#include "namekeep/passes/autoname/class_paths.h"
#include "namekeep/passes/autoname/node_folders.h"
#include "namekeep/passes/autoname/serial_names.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::internal {
namespace {

constexpr std::string_view kWeight = "weight";
constexpr std::string_view kBias = "bias";
constexpr std::string_view kSeparators = "./_";

// Many holders may borrow from one neighbour, and must not multiply its length.
constexpr size_t kMaxBorrowedBytes = 256;

// TensorFlow's converter joins the names of all that it has fused with this.
constexpr char kJoiner = ';';

std::string_view Borrow(std::string_view text) {
  text = TruncateUtf8(text, kMaxBorrowedBytes);
  return text.substr(0, text.find(kJoiner));
}

// "fc1." for "fc1.bias"; empty for a name that is no parameter's.
std::string_view StartOfParameter(std::string_view name) {
  if (name != Borrow(name) || (!absl::ConsumeSuffix(&name, kWeight) &&
                               !absl::ConsumeSuffix(&name, kBias))) {
    return "";
  }
  return name.size() > 1 && absl::StrContains(kSeparators, name.back()) ? name
                                                                        : "";
}

}  // namespace

DerivedNames::DerivedNames(const Module& module)
    : module_(module),
      notes_(module),
      is_quantized_(dialects::HasQuantizedOperators(module)),
      readers_(module.value_ids().size()),
      parameter_starts_(module.node_ids().size()) {
  for (const UseId use : module.use_ids()) {
    if (!module.value(use).valid() || module.kind(use) != UseKind::kOperand) {
      continue;
    }
    const NodeId node = module.user(use);
    if (is_quantized_ && use == module.operand_use(node, 0) &&
        FactsOf(node).known->Rounds()) {
      continue;
    }
    const ValueId value = Unrounded(module.value(use));
    if (parameter_starts_[node].empty() && IsConstant(module, value)) {
      parameter_starts_[node] = StartOfParameter(CheckpointName(value));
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

std::string_view DerivedNames::StemOf(std::string_view name) const {
  if (!is_quantized_ || absl::StrContains(name, kJoiner)) return name;
  const std::string_view stem = BeforeQuantizersSuffix(name);
  // A path such as "/layer_scale/Mul" is the author's own.
  return name.find_first_of("./", stem.size()) == std::string_view::npos ||
                 absl::EndsWith(name, suffixes::kScaling)
             ? stem
             : name;
}

bool DerivedNames::IsPoor(HolderKind kind, std::string_view stem) const {
  return IsSerialName(stem) || absl::StrContains(stem, kJoiner) ||
         (kind == HolderKind::kNode ? notes_.MadeUpForNode(stem)
                                    : notes_.MadeUpForValue(stem));
}

// Each node is asked about several times, and mostly after one of its kind.
const DerivedNames::Facts& DerivedNames::FactsOf(NodeId node) const {
  if (module_.kind(node) != last_facts_.kind) {
    last_facts_ = {module_.kind(node), &dialects::OperatorOf(module_, node),
                   dialects::FormulaOf(module_, node)};
  }
  return last_facts_;
}

std::string_view DerivedNames::RoleOf(UseId operand) const {
  const NodeId node = module_.user(operand);
  const size_t index = operand.index() - module_.operand_use(node, 0).index();
  const Facts& facts = FactsOf(node);
  return facts.formula.empty() ? facts.known->OperandRole(index)
                               : dialects::OperandRole(facts.formula, index);
}

ValueId DerivedNames::Unrounded(ValueId value) const {
  constexpr int kMaxWrappers = 4;
  for (int i = 0; is_quantized_ && i < kMaxWrappers; ++i) {
    const NodeId node = module_.producer(value);
    if (!node.valid() || module_.result_index(value) > 0 ||
        !FactsOf(node).known->Rounds() || module_.operands(node).empty() ||
        !module_.operands(node)[0].valid()) {
      break;
    }
    value = module_.operands(node)[0];
  }
  return value;
}

// Empty if it is not known->
std::string_view DerivedNames::CheckpointName(ValueId constant) const {
  for (const std::string_view name :
       {StemOf(module_.name(constant)),
        notes_.FoldedFrom(StemOf(module_.name(constant)))}) {
    if (!name.empty() && !IsPoor(HolderKind::kValue, name)) return name;
  }
  return "";
}

std::string_view DerivedNames::TellingName(NodeId node) const {
  const std::string_view name = StemOf(Borrow(module_.name(node)));
  return IsPoor(HolderKind::kNode, name) ? "" : name;
}

// The first is that of the last operator, whose result the tensor is.
std::string_view DerivedNames::ReadablePart(std::string_view name) const {
  if (!absl::StrContains(name, kJoiner)) return "";
  for (const std::string_view part :
       absl::StrSplit(name, kJoiner, absl::SkipWhitespace())) {
    if (!IsSerialName(absl::StrCat(StemOf(Borrow(part)), "_1"))) {
      return Borrow(part);
    }
  }
  return "";
}

NodeId DerivedNames::SoleReader(NodeId node) const {
  if (!node.valid()) return {};
  const auto results = module_.results(node);
  if (results.empty() || !results.front().valid()) return {};
  const Readers& readers = readers_[Unrounded(results.front())];
  return readers.first.valid() && !readers.is_shared
             ? module_.user(readers.first)
             : NodeId();
}

// A fused node's other parameters belong to what follows its addition.
std::string_view DerivedNames::StartOfAddedBias(NodeId node) const {
  const Facts& facts = FactsOf(node);
  const auto operands = module_.operands(node);
  std::vector<ValueId> addends;
  if (facts.formula.empty() && facts.known->Has(dialects::kAdds)) {
    addends.assign(operands.begin(), operands.end());
  } else if (dialects::OperatorNamed("onnx",
                                     dialects::FirstOperator(facts.formula))
                 .Has(dialects::kAdds)) {
    for (const dialects::FormulaStep& step : facts.formula) {
      if (step.sort == dialects::FormulaStep::kOperator) break;
      if (step.number < operands.size()) {
        addends.push_back(operands[step.number]);
      }
    }
  }
  for (const ValueId addend : addends) {
    if (!addend.valid() || !IsConstant(module_, Unrounded(addend))) continue;
    const std::string_view name = CheckpointName(Unrounded(addend));
    if (absl::EndsWith(name, kBias)) return StartOfParameter(name);
  }
  return "";
}

// A layer that takes no bias has it on the addition that follows.
std::string_view DerivedNames::ParameterStart(NodeId node) const {
  if (!parameter_starts_[node].empty()) return parameter_starts_[node];
  const dialects::Formula& formula = FactsOf(node).formula;
  const bool is_rescaled = absl::c_any_of(
      dialects::ScalingsOf(module_, node), [](const dialects::Scaling& each) {
        return each.form == dialects::Scaling::kSums;
      });
  const bool has_weight =
      formula.empty()
          ? module_.operands(node).size() == 2 &&
                RoleOf(module_.operand_use(node, 1)) == kWeight
          : dialects::OperandRole(formula, formula[1].number) == kWeight;
  if (!has_weight) return "";
  // Sums of integers are first cast, and multiplied by their scale.
  const NodeId next =
      SoleReader(is_rescaled ? SoleReader(SoleReader(node)) : node);
  return next.valid() ? StartOfAddedBias(next) : "";
}

std::string DerivedNames::ForNode(NodeId node) const {
  if (const std::string_view part = ReadablePart(module_.name(node));
      !part.empty()) {
    return std::string(part);
  }
  std::string_view op = Borrow(module_.op(node));
  if (StemOf(module_.name(node)) != module_.name(node) &&
      !FactsOf(node).formula.empty()) {
    op = dialects::FirstOperator(FactsOf(node).formula);
  }
  std::string stem;
  if (const std::string_view path = notes_.PathOf(node); !path.empty()) {
    stem = absl::StrCat(Borrow(path), "/", op);
  } else if (const std::string_view start = ParameterStart(node);
             !start.empty()) {
    stem = absl::StrCat(start.substr(0, start.size() - 1), "/", op);
  } else {
    const NodeId next = SoleReader(node);
    stem = absl::StrCat(next.valid() ? FolderOf(TellingName(next)) : "", op);
  }
  // With a number, the stem must not look like a serial number itself.
  if (IsSerialName(stem + "_1")) stem += "_op";
  return stem;
}

// As a checkpoint would call it; empty if nothing says how.
std::string DerivedNames::ForParameter(ValueId value, NodeId reader,
                                       std::string_view role) const {
  const std::string_view path = Borrow(notes_.PathOf(reader));
  std::string own = absl::StrCat(path, ".", role);
  if (notes_.Reads(reader, own)) return own;
  if (const std::string_view folded =
          Borrow(notes_.FoldedFrom(StemOf(module_.name(value))));
      !folded.empty() && folded == CheckpointName(value)) {
    // Of weights that two modules share, the first has the name.
    return module_.names().Find(folded).valid() && !path.empty()
               ? own
               : std::string(folded);
  }
  if (const std::string_view start = ParameterStart(reader); !start.empty()) {
    return absl::StrCat(start, role);
  }
  const std::string_view folder = FolderOf(TellingName(reader));
  return folder.empty() ? "" : absl::StrCat(ModulePath(folder), role);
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
    std::string name = ForParameter(value, reader, role);
    if (!name.empty()) return name;
  }
  const std::string_view owner = readers.is_shared && !is_parameter
                                     ? module_.op(reader)
                                     : module_.names().text(titles[reader]);
  return absl::StrCat(Borrow(owner), "_", role.empty() ? "constant" : role);
}

std::string DerivedNames::ForPartOfModule(ValueId value,
                                          std::string_view path) const {
  const UseId use = readers_[Unrounded(value)].first;
  const NodeId producer = module_.producer(value);
  std::string_view role = use.valid() && !producer.valid() ? RoleOf(use) : "";
  const bool is_parameter = role == kWeight || role == kBias;
  if (role.empty()) {
    role = producer.valid() ? Borrow(module_.op(producer)) : "constant";
  }
  return absl::StrCat(path, path.empty() ? "" : is_parameter ? "." : "/", role);
}

std::string DerivedNames::ForValue(
    ValueId value, const IdVector<NodeId, NameId>& titles) const {
  const ValueId unrounded = Unrounded(value);
  if (const std::optional<std::string> path =
          ModulePathIn(module_.name(value))) {
    return ForPartOfModule(value, Borrow(*path));
  }
  if (const std::string_view part = ReadablePart(module_.name(value));
      !part.empty()) {
    // A fused layer's constants have the name of its result.
    const UseId use = readers_[unrounded].first;
    const std::string_view role =
        use.valid() && IsConstant(module_, unrounded) ? RoleOf(use) : "";
    return absl::StrCat(part, role.empty() ? "" : "/", role);
  }
  if (StemOf(module_.name(value)) == StemOf(module_.name(unrounded))) {
    value = unrounded;
  }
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
