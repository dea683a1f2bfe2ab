#include "namekeep/dialects/inference/engine.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/types/span.h"
#include "namekeep/dialects/inference/node_order.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/dialects/rules/control.h"
#include "namekeep/ir/size_limits.h"

namespace namekeep::dialects {
namespace {

// A function is gone through for each call, and a loop until it settles.
constexpr size_t kStepsForEachValue = 64;
constexpr size_t kStepsAlwaysAllowed = 1 << 18;

}  // namespace

Engine::Engine(const Module& module, SizePool& pool)
    : module_(module),
      pool_(pool),
      stated_(module, pool),
      types_(module.value_ids().size()),
      orders_(module.graph_ids().size()),
      was_run_(module.graph_ids().size()),
      is_running_(module.graph_ids().size()),
      is_ordered_(module.node_ids().size()),
      steps_left_(kStepsAlwaysAllowed +
                  kStepsForEachValue *
                      (module.value_ids().size() + module.use_ids().size())) {
  for (const GraphId root : module.root_graphs()) {
    if (module.role(root) != GraphRole::kFunction) continue;
    const auto [entry, is_new] =
        functions_.emplace(module.function_label(root).first, root);
    if (!is_new) entry->second = GraphId();
  }
}

void Engine::InferAll(Observer* observer) {
  observer_ = observer;
  for (const GraphId root : module_.root_graphs()) {
    if (module_.is_entry(root)) Run(root, {}, /*is_reached=*/true);
  }
  for (const GraphId graph : module_.graph_ids()) {
    if (!module_.is_erased(graph) && !was_run_[graph]) {
      Run(graph, {}, /*is_reached=*/false);
    }
  }
}

void Engine::Update(NodeId node) {
  is_updating_ = true;
  Infer(node);
}

void Engine::Update(ValueId constant) { DefineConstant(constant); }

const InferredType& Engine::LastOf(ValueId value) const {
  const InferredType* type = types_.GetOrDefault(value);
  return type != nullptr ? *type : nothing_;
}

const InferredType& Engine::Of(ValueId value) const {
  // A call that was not followed may give anything.
  if (!is_complete_ && types_.contains(value) &&
      module_.graph(value) != module_.main_graph()) {
    return nothing_;
  }
  const auto found = merged_.find(value);
  return found != merged_.end() ? found->second : LastOf(value);
}

InferredType Engine::Either(const InferredType& a, const InferredType& b) {
  InferredType either = EitherType(a, b);
  if (observer_ != nullptr && a.mark != b.mark) {
    either.mark = observer_->Either(a.mark, b.mark);
  }
  return either;
}

Types Engine::Run(GraphId graph, const Types& inputs, bool is_reached) {
  if (!graph.valid() || is_updating_) return {};
  ++run_count_;
  if (is_running_[graph] || depth_ > kMaxNesting ||
      (steps_left_ == 0 && graph != module_.main_graph())) {
    is_complete_ = false;
    return {};
  }
  const bool was_reached =
      std::exchange(is_reached_, is_reached_ && is_reached);
  const bool was_repeat = std::exchange(is_repeat_, was_run_[graph]);
  if (!is_repeat_) orders_[graph] = InOrderOfReads(module_, graph, is_ordered_);
  was_run_[graph] = is_running_[graph] = true;
  ++depth_;
  DefineSources(graph, inputs);
  for (const NodeId node : orders_[graph]) Infer(node);
  --depth_;
  is_running_[graph] = false;
  is_repeat_ = was_repeat;
  is_reached_ = was_reached;

  Types outputs;
  for (const UseId use : module_.output_uses(graph)) {
    outputs.push_back(LastOf(module_.value(use)));
  }
  steps_left_ -= std::min(steps_left_, 1 + outputs.size());
  return outputs;
}

const InferredType& Engine::StatedFor(ValueId value) {
  const auto found = restated_.find(value);
  return stated_.Of(found != restated_.end() ? found->second
                                             : module_.type(value));
}

void Engine::DefineConstant(ValueId value) {
  InferredType type = stated_.Of(module_.tensor(module_.data(value)).type);
  type.data = module_.data(value);
  Define(value, std::move(type));
}

void Engine::DefineSources(GraphId graph, const Types& inputs) {
  for (const ValueId value : module_.storage(graph)) {
    Define(value, InferredType(StatedFor(value)));
  }
  for (const ValueId value : module_.initializers(graph)) {
    if (module_.kind(value) != ValueKind::kInput) DefineConstant(value);
  }
  size_t index = 0;
  for (const ValueId value : module_.inputs(graph)) {
    const bool is_given = index < inputs.size();
    InferredType type = is_given ? inputs[index] : InferredType();
    Complete(value, type, /*trusts_shape=*/!is_given);
    const TensorId data = module_.data(value);
    if (!is_given && data.valid() &&
        (trusts_defaults_ || module_.rules().initializers_are_inputs)) {
      // A default counts as a constant, unless others may have another shape.
      const InferredType& own = stated_.Of(module_.tensor(data).type);
      if (!type.shape.has_value() || type.shape->Numbers().has_value()) {
        type = own;
        type.data = data;
      }
    }
    Define(value, std::move(type));
    ++index;
  }
}

const Engine::Kind& Engine::KindOf(NodeId node) {
  std::unique_ptr<Kind>& known = kinds_.Grow(module_.kind_id(node));
  if (known != nullptr) return *known;
  known = std::make_unique<Kind>();
  Kind& kind = *known;
  if (const auto found = functions_.find(module_.kind(node));
      found != functions_.end()) {
    kind.function = found->second;
  } else {
    kind.row = FindOperator(module_.dialect(node), module_.op(node));
  }
  kind.has_placeholders = HasPlaceholderShapes(module_.dialect(node));
  return kind;
}

bool Engine::CanFollowPrecedent(NodeId node, const Kind& kind) const {
  const absl::Span<const ValueId> results = module_.results(node);
  return observer_ == nullptr && call_ == nullptr && is_reached_ &&
         !is_repeat_ && given_.empty() && restated_.empty() &&
         affected_.empty() && kind.row != nullptr && kind.row->nn == nullptr &&
         results.size() == 1 && results[0].valid() &&
         module_.operands(node).size() <= Precedent().operands.size() &&
         module_.attributes(node).empty() && module_.regions(node).empty();
}

void Engine::Infer(NodeId node) {
  const Kind& kind = KindOf(node);
  if (!CanFollowPrecedent(node, kind)) return ApplyRules(node, kind);
  const ValueId result = module_.results(node)[0];
  Precedent own = {&kind, module_.graph(node), module_.type(result)};
  for (const ValueId operand : module_.operands(node)) {
    own.operands[own.operand_count++] =
        operand.valid() ? &OperandType(operand) : nullptr;
  }
  if (const auto found = precedents_.find(own); found != precedents_.end()) {
    types_.Grow(result) = found->second;
    return;
  }
  const size_t symbols = pool_.atom_count();
  const size_t runs = run_count_;
  ApplyRules(node, kind);
  // A size that is new with this node is no other node's.
  if (pool_.atom_count() != symbols || run_count_ != runs) return;
  constexpr size_t kMostPrecedents = 96;  // Few enough to stay in the cache.
  if (precedents_.size() == kMostPrecedents) precedents_.clear();
  precedents_.emplace(own, types_[result]);
}

void Engine::ApplyRules(NodeId node, const Kind& kind) {
  const absl::Span<const ValueId> results = module_.results(node);
  NodeFacts::Operands operands;
  bool is_affected = false;
  for (const ValueId operand : module_.operands(node)) {
    const InferredType& type = OperandType(operand);
    operands.push_back(operand.valid() ? &type : nullptr);
    is_affected |= type.is_affected;
  }
  steps_left_ -= std::min(steps_left_, 1 + operands.size());
  NodeFacts op(NodeReader(module_, node, kind.row, call_), this,
               std::move(operands));
  const size_t earlier_runs = run_count_;
  for (size_t i = 0; kind.has_placeholders && i < results.size(); ++i) {
    if (results[i].valid()) op.Out(i).element = StatedFor(results[i]).element;
  }
  if (kind.function.has_value()) {
    op.Apply([&] { FollowCall(op, *kind.function); });
  } else {
    op.ApplyRules(/*with_elements=*/!kind.has_placeholders);
  }
  if (run_count_ == earlier_runs) RunUnknownRegions(op, is_affected);
  const bool has_rule = kind.row != nullptr && kind.row->shapes != nullptr;
  for (size_t i = 0; i < results.size(); ++i) {
    InferredType& result = op.Out(i);
    result.is_affected |= is_affected || affected_.contains(results[i]);
    if (!results[i].valid()) continue;
    // A scalar's shape stands for any there.
    const bool is_placeholder =
        kind.has_placeholders &&
        (has_rule || StatedFor(results[i]).shape.value_or(Sizes()).empty());
    // What a function states may hold for one of its calls only.
    Complete(results[i], result,
             !result.is_affected && !is_placeholder && call_ == nullptr);
  }
  if (observer_ != nullptr) {
    is_reached_ ? observer_->Visit(op, run_count_ != earlier_runs)
                : observer_->VisitUnreached(op);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i].valid()) Define(results[i], std::move(op.Out(i)));
  }
}

void Engine::FollowCall(NodeFacts& op, GraphId function) {
  const Call call = {op.node(), function, call_};
  call_ = &call;
  Types results = Run(function, OperandsFrom(op, 0), /*is_reached=*/true);
  call_ = call.outer;
  if (results.size() > op.result_count()) results.resize(op.result_count());
  GiveAll(op, results);
}

void Engine::RunUnknownRegions(NodeFacts& op, bool is_affected) {
  for (const GraphId region : module_.regions(op.node())) {
    InferredType affected;
    affected.is_affected = true;
    const Types inputs(is_affected ? module_.inputs(region).size() : 0,
                       affected);
    for (const InferredType& output :
         Run(region, inputs, /*is_reached=*/false)) {
      for (InferredType& result : op.results()) {
        result.is_affected |= output.is_affected;
      }
    }
  }
}

void Engine::Complete(ValueId value, InferredType& type, bool trusts_shape) {
  const bool has_element =
      type.element != ElementType::kUnknown || type.as_stated.valid();
  if (has_element && (!trusts_shape || !module_.type(value).valid())) return;
  const InferredType& stated = StatedFor(value);
  if (!has_element &&
      (stated.element != ElementType::kUnknown || !stated.is_tensor())) {
    type.element = stated.element;
    type.in_optional = stated.in_optional;
    type.in_sequence = stated.in_sequence;
    type.map_key = stated.map_key;
    type.as_stated = stated.as_stated;
  }
  if (!trusts_shape || !stated.shape.has_value()) return;
  if (!type.shape.has_value()) type.shape = stated.shape;
  if (type.shape->size() != stated.shape->size()) return;
  for (size_t i = 0; i < stated.shape->size(); ++i) {
    const Size size = (*type.shape)[i];
    const Atom* atom = AtomOf(size);
    const bool is_open =
        size.is_unknown() ||
        (atom != nullptr && atom->kind == Atom::kSymbol && atom->name.empty());
    if (is_open && !(*stated.shape)[i].is_unknown()) {
      type.shape->Set(i, (*stated.shape)[i]);
    }
  }
}

void Engine::Define(ValueId value, InferredType&& type) {
  if (const auto found = given_.find(value); found != given_.end()) {
    type = found->second;
  }
  // The tensors of a sequence may each have their own.
  for (size_t i = 0;
       type.is_tensor() && type.shape.has_value() && i < type.shape->size();
       ++i) {
    const Size size = (*type.shape)[i];
    if (size.is_unknown()) {
      type.shape->Set(i, pool_.Fresh(type.is_affected ? kFromLost : 0));
    } else if (size.polynomial() != nullptr && is_reached_) {
      size.polynomial()->is_length = true;
    }
  }
  if (is_repeat_) {
    InferredType& merged =
        merged_.try_emplace(value, LastOf(value)).first->second;
    const bool is_alike = merged.element == type.element;
    merged = EitherType(merged, type);
    if (!is_alike) merged.element = ElementType::kUnknown;
  }
  steps_left_ -= std::min<size_t>(steps_left_, 1);
  types_.Grow(value) = store_.Keep(std::move(type));
}

}  // namespace namekeep::dialects
