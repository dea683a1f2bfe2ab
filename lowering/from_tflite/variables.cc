#include "namekeep/lowering/from_tflite/variables.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/lowering/driver/conversion.h"
#include "namekeep/lowering/driver/derived_names.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/values.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::lowering {
namespace {

constexpr int64_t kMaxDefaultBytes = int64_t{1} << 28;  // Of all together.

using VariableId = Id<struct VariableTag>;

struct Variable {
  // The tensor, or the first handle, whose id and name the input takes.
  ValueId origin;
  std::optional<Type> type;
  bool has_unstated_shape = false;
  TensorId initial;
  ValueId input;
  ValueId current;
};

class StateThreader {
 public:
  StateThreader(Module& module, GraphId root) : module_(module), root_(root) {}

  absl::Status Run() {
    for (const ValueId value : module_.storage(root_)) {
      if (module_.kind(value) == ValueKind::kVariable) AddTensorVariable(value);
    }
    std::set<VariableId> changed;
    NK_RETURN_IF_ERROR(Survey(root_, changed));
    if (variables_.size() == 0 && !has_initialiser_) return absl::OkStatus();
    for (const VariableId id : variables_.ids()) {
      NK_RETURN_IF_ERROR(AddInput(variables_[id]));
    }
    Thread(root_);
    return AddOutputs();
  }

 private:
  VariableId VariableOf(ValueId value) const {
    return variable_of_.GetOrDefault(value);
  }

  void AddTensorVariable(ValueId value) {
    const VariableId id = variable_of_.Grow(value) = variables_.Add();
    variables_[id].origin = value;
    NoteType(variables_[id], value);
  }

  // A size on which the reads and writes differ is dynamic.
  void NoteType(Variable& variable, ValueId value) {
    if (!value.valid() || !module_.type(value).valid()) return;
    const Type& type = module_.type_info(module_.type(value));
    variable.has_unstated_shape |= type.shape.value_or(Shape()).empty();
    if (!variable.type.has_value() ||
        variable.type->shape.value_or(Shape()).empty()) {
      variable.type = type;
    } else if (Shape& shape = *variable.type->shape;
               type.shape.has_value() && type.shape->size() == shape.size()) {
      for (size_t i = 0; i < shape.size(); ++i) {
        if (!(shape[i] == (*type.shape)[i])) shape[i] = Dim();
      }
    }
  }

  // Finds the variable of each handle, and those that each region changes.
  absl::Status Survey(GraphId graph, std::set<VariableId>& changed) {
    for (const NodeId node : module_.nodes(graph)) {
      NodeView op(module_, node);
      if (!module_.regions(node).empty()) {
        NK_RETURN_IF_ERROR(SurveyRegions(op, changed));
      } else if (IsVariableOperator(module_, node)) {
        SurveyResource(op, changed);
      } else if (module_.kind(node) == "nn::Identity") {
        Alias(op.Result(), op.Operand(0));
      } else {
        SurveyLayer(op, changed);
      }
      if (!op.ok()) return Blame(module_, node, op.status());
    }
    return absl::OkStatus();
  }

  bool IsHandle(ValueId value) const {
    return VariableOf(value).valid() &&
           module_.kind(value) != ValueKind::kVariable &&
           !is_fed_.contains(value);
  }

  void Alias(ValueId handle, ValueId source) {
    if (handle.valid() && IsHandle(source)) {
      variable_of_.Grow(handle) = VariableOf(source);
    }
  }

  absl::Status SurveyRegions(NodeView& op, std::set<VariableId>& changed) {
    const NodeId node = op.node();
    const bool is_loop = module_.kind(node) == "nn::Loop";
    const bool was_initialising = std::exchange(
        is_initialising_,
        is_initialising_ || module_.kind(node) == "tfl::CALL_ONCE");
    has_initialiser_ |= is_initialising_;
    std::set<VariableId> inner;
    for (const GraphId region : module_.regions(node)) {
      for (size_t i = 0;
           i < op.operand_count() && i < module_.inputs(region).size(); ++i) {
        Alias(module_.inputs(region)[i], module_.operands(node)[i]);
      }
      NK_RETURN_IF_ERROR(Survey(region, inner));
      const std::vector<ValueId> outputs = module_.outputs(region);
      for (size_t i = 0;
           i < module_.results(node).size() && i + is_loop < outputs.size();
           ++i) {
        const ValueId result = module_.results(node)[i];
        const ValueId other =
            is_loop && op.HasOperand(i + 2) ? op.Operand(i + 2) : result;
        if (IsHandle(other) &&
            VariableOf(other) != VariableOf(outputs[i + is_loop])) {
          op.Fail(
              "not supported: a handle whose variable is chosen at run time");
        }
        Alias(result, outputs[i + is_loop]);
      }
    }
    is_initialising_ = was_initialising;
    changed.insert(inner.begin(), inner.end());
    changes_[node] = std::move(inner);
    return absl::OkStatus();
  }

  void SurveyResource(NodeView& op, std::set<VariableId>& changed) {
    const std::string_view name = module_.op(op.node());
    if (name == "VAR_HANDLE") return SurveyHandle(op);
    if (!IsHandle(op.Operand(0))) {
      return op.Fail(op.Describe(op.Operand(0)),
                     " is not the handle of a variable");
    }
    Variable& variable = variables_[VariableOf(op.Operand(0))];
    const ValueId value = name == "READ_VARIABLE" ? op.Result() : op.Operand(1);
    NoteType(variable, value);
    if (!op.ok() || name == "READ_VARIABLE") return;
    if (!is_initialising_) {
      changed.insert(VariableOf(op.Operand(0)));
    } else if (variable.initial = module_.data(value);
               !variable.initial.valid() ||
               module_.kind(module_.parent_node(module_.graph(op.node()))) !=
                   "tfl::CALL_ONCE") {
      op.Fail("not supported: an initial value that is not a constant");
    }
  }

  void SurveyHandle(NodeView& op) {
    const auto text = [&](std::string_view name) {
      return module_.FindAttribute(op.node(), name) != nullptr ? op.Text(name)
                                                               : "";
    };
    const ValueId handle = op.Result();
    VariableId& id =
        by_name_[std::pair(text("container"), text("shared_name"))];
    if (!op.ok()) return;
    if (!id.valid()) id = variables_.Add();
    variable_of_.Grow(handle) = id;
    if (!is_initialising_ && !variables_[id].origin.valid()) {
      variables_[id].origin = handle;
    }
  }

  void SurveyLayer(NodeView& op, std::set<VariableId>& changed) {
    const TflRule* rule = FindTflRule(module_, op.node());
    for (const ValueId operand : module_.operands(op.node())) {
      if (IsHandle(operand)) {
        op.Fail("it cannot take the handle ", op.Describe(operand));
      }
    }
    for (size_t i = 0; rule != nullptr && i < rule->state_count; ++i) {
      const ValueId state = op.Operand(rule->StateOperand(i));
      if (!op.ok()) return;
      // A model may list a variable among its inputs.
      if (!VariableOf(state).valid() &&
          module_.kind(state) == ValueKind::kInput &&
          module_.graph(state) == root_) {
        AddTensorVariable(state);
        is_fed_.insert(state);
      }
      if (!VariableOf(state).valid()) {
        return op.Fail("its state ", op.Describe(state), " must be a variable");
      }
      changed.insert(VariableOf(state));
    }
  }

  // LiteRT starts int8 at its zero point, and all else at 0.
  TensorId Cleared(Type type) {
    for (Dim& dim : *type.shape) dim = Dim::Fixed(dim.size.value_or(1));
    const int64_t count =
        ProductOfFixed(*type.shape).value_or(kMaxDefaultBytes + 1);
    default_bytes_ += std::min(count, kMaxDefaultBytes + 1) *
                      std::max(ElementBits(type.element) / 8, 1);
    if (default_bytes_ > kMaxDefaultBytes) return {};
    const bool has_zero_point = type.element == ElementType::kInt8 &&
                                type.quantization.has_value() &&
                                !type.quantization->zero_points.empty();
    const std::string bytes(
        (count * ElementBits(type.element) + 7) / 8,
        has_zero_point ? static_cast<char>(type.quantization->zero_points[0])
                       : '\0');
    return module_.AddTensor(Tensor::Dense(module_.InternType(type), bytes));
  }

  absl::Status AddInput(Variable& variable) {
    variable.current = variable.input = variable.origin;
    if (!variable.origin.valid() || is_fed_.contains(variable.origin)) {
      return absl::OkStatus();
    }
    // One that is never read or written still has its name to keep.
    Type type = variable.type.value_or(Type::Dense(ElementType::kFloat32, {0}));
    if (variable.has_unstated_shape && type.shape.has_value()) {
      type.shape = Shape(type.shape->size());
    }
    TensorId initial = variable.initial;
    const bool needs_zeros = !initial.valid() && type.shape.has_value();
    if (needs_zeros) initial = Cleared(type);
    const absl::Status status = initial.valid()
                                    ? dialects::CheckData(module_, initial)
                                    : absl::OkStatus();
    if (!status.ok() || (needs_zeros && !initial.valid())) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the variable ", Quote(module_.name(variable.origin)), ": ",
          status.ok() ? "all state together may take 256 MiB"
                      : status.message()));
    }
    variable.current = variable.input = module_.AddInput(
        root_, module_.name(variable.origin), module_.InternType(type));
    if (initial.valid()) {
      NK_RETURN_IF_ERROR(module_.SetData(variable.input, initial));
    }
    return absl::OkStatus();
  }

  // A handle has no use but to be passed on, so it stands for the first value.
  void Thread(GraphId graph) {
    for (const NodeId node : module_.nodes(graph)) {
      if (module_.kind(node) == "tfl::CALL_ONCE") {
        module_.EraseNode(node).IgnoreError();
        continue;
      }
      for (size_t i = 0; i < module_.operands(node).size(); ++i) {
        const ValueId operand = module_.operands(node)[i];
        if (VariableOf(operand).valid() && !IsHandle(operand)) {
          slots_[i] = VariableOf(operand);
          module_.SetUse(module_.operand_use(node, i),
                         variables_[VariableOf(operand)].current);
        }
      }
      if (!module_.regions(node).empty()) {
        ThreadRegions(node);
      } else if (IsVariableOperator(module_, node)) {
        ThreadResource(node);
      } else {
        ThreadLayer(node);
      }
    }
  }

  void ThreadResource(NodeId node) {
    const std::string_view name = module_.op(node);
    const bool is_handle = name == "VAR_HANDLE";
    Variable& variable = variables_[VariableOf(
        is_handle ? module_.results(node)[0] : module_.operands(node)[0])];
    if (name == "ASSIGN_VARIABLE") {
      variable.current = module_.operands(node)[1];
    } else {
      const ValueId copy =
          NodeBuilder(module_, module_.graph(node), node, "nn::")
              .Add("Identity", {is_handle ? variable.input : variable.current});
      module_.SwapResults(module_.results(node)[0], copy);
    }
    module_.EraseNode(node).IgnoreError();
  }

  void ThreadLayer(NodeId node) {
    const TflRule* rule = FindTflRule(module_, node);
    if (rule == nullptr || rule->state_count == 0) return;
    const size_t count = module_.results(node).size();
    module_.AddResults(node, rule->state_count);
    for (size_t i = 0; i < rule->state_count; ++i) {
      Variable& variable = variables_[slots_[rule->StateOperand(i)]];
      variable.current = module_.results(node)[count + i];
      module_.SetType(variable.current, module_.type(variable.input));
    }
  }

  void ThreadRegions(NodeId node) {
    const std::set<VariableId> changed = std::move(changes_[node]);
    const bool is_loop = module_.kind(node) == "nn::Loop";
    Values before;
    for (const VariableId id : changed) {
      before.push_back(variables_[id].current);
    }
    for (size_t r = 0; r < module_.regions(node).size(); ++r) {
      const GraphId region = module_.regions(node)[r];
      const ValueId* start = before.begin();
      for (const VariableId id : changed) {
        Variable& variable = variables_[id];
        variable.current =
            is_loop ? module_.AddInput(region, "", module_.type(variable.input))
                    : *start++;
      }
      Thread(region);
      for (const VariableId id : changed) {
        module_.AddOutput(region, variables_[id].current);
      }
    }
    size_t index = module_.results(node).size();
    Values operands = Copied(module_.operands(node));
    if (is_loop) operands.insert(operands.end(), before.begin(), before.end());
    module_.SetOperands(node, operands);
    module_.AddResults(node, changed.size());
    for (const VariableId id : changed) {
      variables_[id].current = module_.results(node)[index++];
    }
  }

  absl::Status AddOutputs() {
    for (const ValueId value : variable_of_.ids()) {
      if (!module_.is_erased(value) && IsHandle(value)) {
        module_.SetType(value, TypeId());
      }
    }
    NameAllocator names = FreeValueNames(module_);
    Values gone;
    for (const VariableId id : variables_.ids()) {
      const Variable& variable = variables_[id];
      if (!variable.origin.valid()) continue;
      Type type = module_.type(variable.input).valid()
                      ? module_.type_info(module_.type(variable.input))
                      : Type();
      type.shape.reset();
      const ValueId next = NodeBuilder(module_, root_, NodeId(), "nn::")
                               .Add("Identity", {variable.current}, {},
                                    module_.InternType(type));
      module_.SetName(next, names.Allocate(module_.names().Intern(absl::StrCat(
                                module_.name(variable.origin), "/next"))));
      module_.AddOutput(root_, next);
      if (variable.origin == variable.input) continue;
      module_.NoteSuccession({Holder(variable.origin), Holder(variable.input),
                              /*takes_name=*/true});
      while (!module_.uses(variable.origin).empty()) {
        module_.SetUse(*module_.uses(variable.origin).begin(), variable.input);
      }
      const NodeId producer = module_.producer(variable.origin);
      producer.valid() ? module_.EraseNode(producer).IgnoreError()
                       : gone.push_back(variable.origin);
    }
    return module_.EraseValues(gone);
  }

  Module& module_;
  const GraphId root_;
  IdVector<VariableId, Variable> variables_;
  IdVector<ValueId, VariableId> variable_of_;
  absl::flat_hash_map<std::pair<std::string_view, std::string_view>, VariableId>
      by_name_;
  absl::flat_hash_set<ValueId> is_fed_;
  absl::flat_hash_map<NodeId, std::set<VariableId>> changes_;
  absl::flat_hash_map<size_t, VariableId> slots_;  // Of the node in hand.
  bool is_initialising_ = false;
  bool has_initialiser_ = false;
  int64_t default_bytes_ = 0;
};

}  // namespace

bool IsVariableOperator(const Module& module, NodeId node) {
  const std::string_view kind = module.kind(node);
  return module.regions(node).empty()
             ? kind == "tfl::VAR_HANDLE" || kind == "tfl::READ_VARIABLE" ||
                   kind == "tfl::ASSIGN_VARIABLE"
             : kind == "tfl::CALL_ONCE";
}

absl::Status MakeStateExplicit(Module& module, GraphId root) {
  return StateThreader(module, root).Run();
}

}  // namespace namekeep::lowering
