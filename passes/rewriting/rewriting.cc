#include "namekeep/passes/rewriting/rewriting.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/core/module_surgery.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/analysis/liveness.h"
#include "namekeep/passes/rewriting/overwritten_values.h"
#include "namekeep/support/arrays/erase_if.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::internal {
namespace {

constexpr size_t kAlwaysAllowedDepth = 1000;
constexpr size_t kMaxStemBytes = 1024;
// Runtimes read smaller ones, such as shapes, while they load the graph.
constexpr size_t kLeastExternalBytes = 1024;

std::string TextOf(const InferredType& type) {
  return absl::StrCat(ElementTypeName(type.element),
                      type.shape.has_value() ? type.shape->Text() : "");
}

bool Contradict(const InferredType& a, const InferredType& b) {
  if (a.element != ElementType::kUnknown &&
      b.element != ElementType::kUnknown && a.element != b.element) {
    return true;
  }
  if (!a.shape.has_value() || !b.shape.has_value()) return false;
  for (size_t i = 0; i < a.shape->size(); ++i) {
    const SymbolicSize first = (*a.shape)[i];
    const SymbolicSize second = (*b.shape)[i];
    if (first.is_number() && second.is_number() && first != second) return true;
  }
  return a.shape->size() != b.shape->size();
}

std::vector<const NodeRule*> RulesFor(std::string_view kind,
                                      absl::Span<const NodeRule> rules) {
  std::vector<const NodeRule*> own;
  for (const NodeRule& rule : rules) {
    if (rule.kind.empty() || rule.kind == kind) own.push_back(&rule);
  }
  return own;
}

}  // namespace

Rewriting::Rewriting(Module& module, const RewriteOptions& options)
    : module_(module),
      options_(options),
      is_overwritten_(OverwrittenValues(module)),
      most_depth_(kAlwaysAllowedDepth + module.node_ids().size()) {
  for (const GraphId root : module.root_graphs()) {
    if (module.role(root) != GraphRole::kFunction) continue;
    const auto [kind, overload] = module.function_label(root);
    if (!overload.empty()) overloaded_kinds_.emplace(kind);
  }
  for (const GraphId graph : module.graph_ids()) {
    for (const UseId use : module.references(graph)) {
      if (module.kind(use) == UseKind::kBindingTarget &&
          module.value(use).valid()) {
        is_trained_.Grow(module.value(use)) = true;
      }
    }
  }
}

absl::StatusOr<size_t> Rewriting::Run(absl::Span<const NodeRule> rules) && {
  IdVector<KindId, std::optional<std::vector<const NodeRule*>>> by_kind;
  const uint64_t revision = module_.revision();
  const uint64_t structure_revision = module_.structure_revision();
  size_t count = 0;
  for (NodeId node; status_.ok() && (node = worklist_.Next()).valid();) {
    auto& own = by_kind.Grow(module_.kind_id(node));
    if (!own.has_value()) own = RulesFor(module_.kind(node), rules);
    const auto applies = [&](const NodeRule* rule) {
      return status_.ok() && Try(*rule, node);
    };
    if (absl::c_any_of(*own, applies)) {
      ++count;
    } else {
      worklist_.Sleep();
    }
  }
  status_.Update(Finish());
  NK_RETURN_IF_ERROR(status_);
  // All that the rules added has been erased again.
  if (count == 0) ModuleSurgery::Rewind(module_, revision, structure_revision);
  return count;
}

InferredTypes& Rewriting::types() {
  if (options_.types != nullptr) return *options_.types;
  if (types_.has_value()) return *types_;
  return types_.emplace(module_, InferredTypes::Defaults::kMayBeOverridden);
}

std::optional<Rewriting::Values> Rewriting::IdsOf(
    absl::Span<const ValueRef> values) {
  Values ids;
  for (const ValueRef value : values) {
    attempt_.is_given_up |= value.rewriting_ == nullptr;
    if (value && module_.producer(value.id()) == attempt_.node) {
      Fail("what replaces a node cannot read that node's results");
    } else if (value && !CanRead(value.id())) {
      attempt_.is_given_up = true;
    }
    ids.push_back(value.id());
  }
  return attempt_.is_given_up ? std::nullopt : std::optional(std::move(ids));
}

bool Rewriting::CanRead(ValueId value) const {
  return module_.IsVisible(value, module_.graph(attempt_.node)) &&
         (!is_overwritten_.GetOrDefault(value) ||
          absl::c_linear_search(module_.operands(attempt_.node), value));
}

void Rewriting::Fail(std::string_view why) {
  attempt_.is_given_up = true;
  if (!status_.ok()) return;
  status_ = absl::FailedPreconditionError(
      absl::StrCat(Locator(module_).Describe(attempt_.node), ": ", why));
}

void Rewriting::SetAttribute(NodeId node, std::string_view name,
                             AttributeValue value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) {
    const dialects::AttributeDefault* usual =
        dialects::OperatorOf(module_, node).DefaultOf(name, [&] {
          return Ref(node).opset();
        });
    if (usual != nullptr && std::holds_alternative<double>(usual->value)) {
      value = static_cast<double>(*whole);
    }
  }
  const AttributeValue* present = module_.FindAttribute(node, name);
  if (present == nullptr || !(*present == value)) {
    module_.SetAttribute(node, name, std::move(value));
  }
}

TensorId Rewriting::DataOf(ValueId value) {
  const NodeId producer = module_.producer(value);
  if (producer.valid()) worklist_.Watch(producer);
  if (is_trained_.GetOrDefault(value) || !module_.tied_values(value).empty() ||
      (module_.kind(value) == ValueKind::kInput &&
       !(module_.rules().initializers_are_inputs &&
         module_.graph(value) == module_.main_graph()))) {
    return {};
  }
  const TensorId data = dialects::ConstantData(module_, value);
  if (data.valid() || !producer.valid() ||
      !dialects::IsConstantNode(module_, producer)) {
    return data;
  }
  // ONNX's Constant may hold plain numbers instead.
  const auto add = [&](const auto& numbers, const std::vector<int64_t>& shape) {
    using Number = typename std::decay_t<decltype(numbers)>::value_type;
    return module_.AddTensor(Tensor::Dense(
        module_.InternType(Type::Dense(ElementTypeOf<Number>(), shape)),
        {reinterpret_cast<const char*>(numbers.data()),
         numbers.size() * sizeof(Number)}));
  };
  const auto find = [&](std::string_view name) {
    return module_.FindAttribute(producer, name);
  };
  if (const auto* one = std::get_if<int64_t>(find("value_int"))) {
    return add(std::vector<int64_t>{*one}, {});
  }
  if (const auto* one = std::get_if<double>(find("value_float"))) {
    return add(std::vector<float>{static_cast<float>(*one)}, {});
  }
  if (const auto* all = std::get_if<std::vector<int64_t>>(find("value_ints"))) {
    return add(*all, {static_cast<int64_t>(all->size())});
  }
  if (const auto* all =
          std::get_if<std::vector<double>>(find("value_floats"))) {
    return add(std::vector<float>(all->begin(), all->end()),
               {static_cast<int64_t>(all->size())});
  }
  return {};
}

bool Rewriting::Try(const NodeRule& rule, NodeId node) {
  // Most rules return at once, and leave nothing to clear.
  if (attempt_.has_edits() || attempt_.is_given_up ||
      !attempt_.producers.empty() || !attempt_.constants.empty() ||
      !attempt_.dialects.empty()) {
    attempt_ = {};
  }
  attempt_.node = node;
  attempt_.first_new_node = NodeId(module_.node_ids().size());
  attempt_.first_new_value = ValueId(module_.value_ids().size());
  Rewriter rewriter(*this);
  rule.apply(rewriter, Ref(node));
  if (attempt_.replacement.has_value() && attempt_.edits_in_place()) {
    Fail("the rule both replaces the node and changes it in its place");
  }
  if (attempt_.has_edits() && depths_.GetOrDefault(node) >= most_depth_) {
    Fail(absl::StrCat("the rules do not settle: this node is the work of ",
                      most_depth_, " rewrites in a row"));
  }
  if (attempt_.has_edits() && !attempt_.is_given_up && Commit()) return true;
  EraseUnusedAdditions();
  return false;
}

bool Rewriting::Commit() {
  const NodeId node = attempt_.node;
  const Values results(module_.results(node).begin(),
                       module_.results(node).end());
  const NameId node_stem = module_.name_id(node);
  NameId value_stem;
  bool was_needed = false;
  for (const ValueId result : results) {
    if (!result.valid()) continue;
    if (!value_stem.valid()) value_stem = module_.name_id(result);
    was_needed |= IsNeeded(module_, result);
  }
  const Values reads = ReadsOf(node);
  const std::optional<NodeId> heir = attempt_.replacement.has_value()
                                         ? Replace(results)
                                         : EditInPlace(results);
  if (!heir.has_value()) return false;
  EraseUnusedAdditions();
  // What was dead before is left for a pass that was asked to erase it.
  if (was_needed) EraseUnneeded(reads, *heir);
  for (const ValueId value : reads) worklist_.NoteReadersChanged(value);
  const uint32_t depth = depths_.GetOrDefault(node) + 1;
  if (*heir == node) TakeIn(node, depth);
  worklist_.NoteChanged(node);
  TakeInAdditions(value_stem, node_stem, depth);
  return true;
}

std::optional<NodeId> Rewriting::Replace(const Values& results) {
  const Values& values = *attempt_.replacement;
  if (values.size() > results.size()) {
    Fail("the rule gives more values than the node has results");
    return std::nullopt;
  }
  // To skip a copy is always right, and needs no inference.
  const bool skips_copy = module_.operands(attempt_.node) == values &&
                          Ref(attempt_.node).Has(OperatorTrait::kCopies);
  SmallList<NodeId> rewired;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!results[i].valid() || !values[i].valid()) continue;
    if (!skips_copy && !CheckType(types().Of(results[i]), values[i])) {
      return std::nullopt;
    }
    if (values[i] < attempt_.first_new_value &&
        !CanMerge(results[i], values[i])) {
      return std::nullopt;
    }
    // Where the result goes on, its readers stay as they are.
    if (!(module_.producer(values[i]) < attempt_.first_new_node) &&
        module_.producer(values[i]).valid()) {
      continue;
    }
    for (const UseId use : module_.uses(results[i])) {
      if (module_.user(use).valid()) rewired.push_back(module_.user(use));
    }
  }
  if (!replacer_.Replace(attempt_.node, values, attempt_.first_new_value)) {
    return std::nullopt;
  }
  for (const NodeId reader : rewired) worklist_.NoteChanged(reader);
  for (const ValueId value : values) {
    if (value.valid()) worklist_.NoteReadersChanged(value);
  }
  for (const ValueId result : results) {
    if (result.valid() && !module_.is_erased(result) &&
        module_.producer(result).valid()) {
      return module_.producer(result);
    }
  }
  return NodeId();
}

std::optional<NodeId> Rewriting::EditInPlace(const Values& results) {
  const NodeId node = attempt_.node;
  std::vector<InferredType> old_types;
  for (const ValueId result : results) old_types.push_back(types().Of(result));
  const uint64_t revision = module_.revision();
  if (attempt_.kind.has_value()) module_.SetKind(node, *attempt_.kind);
  if (attempt_.operands.has_value()) {
    module_.SetOperands(node, *attempt_.operands);
  }
  for (auto& [name, value] : attempt_.attributes) {
    if (value.has_value()) {
      SetAttribute(node, name, *std::move(value));
    } else {
      module_.RemoveAttribute(node, name);
    }
  }
  if (module_.revision() == revision) return std::nullopt;
  types().Update(node);
  for (size_t i = 0; i < results.size(); ++i) {
    CheckType(old_types[i], results[i]);
  }
  return node;
}

bool Rewriting::CanMerge(ValueId result, ValueId value) const {
  const TypeId was = module_.type(result);
  const TypeId type = module_.type(value);
  const bool keeps_scale = was == type || !was.valid() || !type.valid() ||
                           module_.type_info(was).quantization ==
                               module_.type_info(type).quantization;
  return keeps_scale && !is_overwritten_.GetOrDefault(result) &&
         !is_overwritten_.GetOrDefault(value);
}

bool Rewriting::CheckType(const InferredType& was, ValueId value) {
  const InferredType& type = types().Of(value);
  if (!Contradict(was, type)) return true;
  Fail(absl::StrCat("the rule would turn a result of ", TextOf(was),
                    " into one of ", TextOf(type)));
  return false;
}

// With those of its regions.
Rewriting::Values Rewriting::ReadsOf(NodeId node) const {
  Values reads;
  const auto add = [&](absl::Span<const ValueId> values) {
    for (const ValueId value : values) {
      if (value.valid()) reads.push_back(value);
    }
  };
  add(module_.operands(node));
  for (const GraphId region : module_.regions(node)) {
    for (const WalkStep& step : Walk(module_, region)) {
      if (step.event == WalkStep::kEnterNode) add(module_.operands(step.node));
      if (step.event == WalkStep::kLeaveGraph) add(module_.outputs(step.graph));
    }
  }
  return reads;
}

bool Rewriting::IsUnneeded(NodeId node) const {
  return absl::c_none_of(module_.results(node), [&](ValueId result) {
    return result.valid() && Stays(result);
  });
}

bool Rewriting::Stays(ValueId value) const {
  return value.index() < options_.kept_value_count || IsNeeded(module_, value);
}

void Rewriting::EraseUnneeded(Values values, NodeId heir) {
  for (size_t i = 0; i < values.size(); ++i) {
    const ValueId value = values[i];
    if (module_.is_erased(value)) continue;
    worklist_.NoteReadersChanged(value);
    if (Stays(value)) continue;
    const NodeId node = module_.producer(value);
    if (!node.valid()) {
      if (!IsState(module_, value) && DataOf(value).valid()) {
        unread_initializers_.push_back(value);
      }
    } else if (IsUnneeded(node) && !TouchesState(module_, node) &&
               (absl::c_linear_search(attempt_.fused, node) ||
                !HasEffects(node))) {
      const Values reads = ReadsOf(node);
      values.insert(values.end(), reads.begin(), reads.end());
      if (heir.valid() && absl::c_linear_search(attempt_.producers, node)) {
        MergeInto(heir, node);
      }
      module_.EraseNode(node).IgnoreError();
      worklist_.NoteChanged(node);
    }
  }
}

bool Rewriting::HasEffects(NodeId node) const {
  bool has_effects = dialects::MayHaveEffects(module_, node);
  for (const GraphId region : module_.regions(node)) {
    for (const WalkStep& step : Walk(module_, region)) {
      has_effects |= step.event == WalkStep::kEnterNode &&
                     (TouchesState(module_, step.node) ||
                      dialects::MayHaveEffects(module_, step.node));
    }
  }
  return has_effects;
}

void Rewriting::MergeInto(NodeId heir, NodeId old) {
  const bool takes_name =
      !module_.name_id(heir).valid() && module_.name_id(old).valid();
  if (takes_name) {
    module_.SetName(heir, module_.name_id(old));
    module_.SetName(old, NameId());
  }
  module_.NoteSuccession({Holder(old), Holder(heir), takes_name});
}

void Rewriting::EraseUnusedAdditions() {
  for (size_t i = module_.node_ids().size();
       i > attempt_.first_new_node.index(); --i) {
    // The heir stays, even of a node that was dead.
    const NodeId node(i - 1);
    if (IsUnneeded(node) &&
        absl::c_none_of(module_.results(node), [&](ValueId result) {
          return result < attempt_.first_new_value;
        })) {
      module_.EraseNode(node).IgnoreError();
    }
  }
  for (const auto& [value, role] : attempt_.constants) {
    if (module_.data(value).valid() && !IsNeeded(module_, value)) {
      unread_initializers_.push_back(value);
    }
  }
}

void Rewriting::TakeIn(NodeId node, uint32_t depth) {
  depths_.Grow(node) = depth;
  worklist_.PutFirst(node);
  for (const ValueId operand : module_.operands(node)) {
    if (operand.valid()) worklist_.NoteReadersChanged(operand);
  }
  const GraphId graph = module_.graph(node);
  const std::string_view dialect = module_.dialect(node);
  if (module_.dialect_version(graph, dialect).has_value()) return;
  // A function that had no use for the dialect takes the model's.
  std::optional<int64_t> version =
      module_.dialect_version(module_.main_graph(), dialect);
  for (const DialectVersion& wanted : attempt_.dialects) {
    if (!version.has_value() && wanted.dialect == dialect) {
      version = wanted.version;
      module_.SetDialectVersion(module_.main_graph(), dialect, *version);
    }
  }
  if (version.has_value()) module_.SetDialectVersion(graph, dialect, *version);
}

void Rewriting::TakeInAdditions(NameId value_stem, NameId node_stem,
                                uint32_t depth) {
  const auto name = [&](ValueId value, std::string_view role) {
    if (value.valid() && !module_.name_id(value).valid() &&
        (value_stem.valid() || module_.rules().names_required)) {
      module_.SetName(value, FreshName(value_stem, role));
    }
  };
  for (const auto& [value, role] : attempt_.constants) {
    if (module_.is_erased(value)) continue;
    if (IsNeeded(module_, value)) name(value, role);
    if (const TensorId data = module_.data(value);
        data.valid() &&
        module_.tensor(data).bytes->size() >= kLeastExternalBytes &&
        module_.type_info(module_.type(value)).element !=
            ElementType::kString) {
      large_tensors_.push_back(data);
    }
  }
  const size_t first = attempt_.first_new_node.index();
  const size_t end = module_.node_ids().size();
  for (size_t i = first; i < end; ++i) {
    const NodeId node(i);
    if (module_.is_erased(node)) continue;
    for (const ValueId result : module_.results(node)) {
      name(result, module_.op(node));
    }
    if (node_stem.valid() && !module_.name_id(node).valid()) {
      module_.SetName(node, FreshName(node_stem, module_.op(node)));
    }
  }
  for (size_t i = end; i > first; --i) {
    if (!module_.is_erased(NodeId(i - 1))) TakeIn(NodeId(i - 1), depth);
  }
}

NameId Rewriting::FreshName(NameId stem, std::string_view role) {
  NameTable& names = module_.names();
  if (!fresh_names_.has_value()) {
    for (const std::string& implied : module_.rules().implied_names) {
      names.Intern(implied);
    }
    fresh_names_.emplace(names, module_.rules().suffix_separator);
    // The table has every name that anything ever had.
    for (const NameId each : IdRange<NameId>(names.size())) {
      fresh_names_->Reserve(each);
    }
  }
  return fresh_names_->Allocate(
      names.Intern(absl::StrCat(TruncateUtf8(names.text(stem), kMaxStemBytes),
                                stem.valid() ? "/" : "", role)));
}

absl::Status Rewriting::Finish() {
  std::vector<ValueId>& unread = unread_initializers_;
  absl::c_sort(unread);
  unread.erase(std::unique(unread.begin(), unread.end()), unread.end());
  EraseIf(unread, [&](ValueId value) {
    return module_.is_erased(value) || IsNeeded(module_, value);
  });
  const bool has_external_data = module_.source() != nullptr &&
                                 !module_.source()->external_files().empty();
  if (options_.new_weights == NewWeights::kInside ||
      (options_.new_weights == NewWeights::kAsTheModel && !has_external_data)) {
    large_tensors_.clear();
  }
  const bool drops_old_data = !unread.empty() && unread[0] < first_added_value_;
  if (!large_tensors_.empty() || (has_external_data && drops_old_data)) {
    TextEdits& edits = module_.EditText();
    edits.sheds_external_data = true;
    edits.new_external_tensors.insert(edits.new_external_tensors.end(),
                                      large_tensors_.begin(),
                                      large_tensors_.end());
  }
  return module_.EraseValues(unread);
}

}  // namespace namekeep::internal
