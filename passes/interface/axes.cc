#include "namekeep/passes/interface/axes.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/passes/analysis/constants.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::internal {
namespace {

using dialects::Role;

// An axis of a value, which has its size from an edited one.
struct Follower {
  ValueId value;
  size_t axis = 0;
  size_t rank = 0;
  Dim old_dim;
  Dim new_dim;
  bool is_upstream = false;
};

class AxisTracer {
 public:
  AxisTracer(const Module& module, DiagnosticList& diagnostics)
      : module_(module), diagnostics_(diagnostics) {}

  // The edited axes come first.
  std::vector<Follower> Run(absl::Span<const AxisEdit> edits) && {
    for (const AxisEdit& edit : edits) {
      const std::vector<Dim>& shape = *ShapeOf(edit.value);
      found_.push_back({edit.value, edit.axis, shape.size(), shape[edit.axis],
                        edit.dim, module_.producer(edit.value).valid()});
      seen_.emplace(edit.value, edit.axis);
    }
    for (size_t next = 0; next < found_.size();) {
      const Follower from = found_[next++];
      if (from.old_dim == from.new_dim && from.old_dim.size.has_value()) {
        continue;
      }
      from.is_upstream ? GoBack(from) : GoOn(from);
    }
    return std::move(found_);
  }

 private:
  const std::vector<Dim>* ShapeOf(ValueId value) const {
    const TypeId type = module_.type(value);
    return type.valid() && module_.type_info(type).shape.has_value()
               ? &*module_.type_info(type).shape
               : nullptr;
  }

  void Add(const Follower& follower) {
    if (seen_.emplace(follower.value, follower.axis).second) {
      found_.push_back(follower);
    }
  }

  void GoBack(Follower from) {
    const NodeId node = module_.producer(from.value);
    if (!node.valid() || module_.operands(node).empty()) return;
    const ValueId operand = module_.operands(node).front();
    if (!operand.valid() || IsConstant(module_, operand) ||
        dialects::ChannelAxis(module_, node, from.rank) == from.axis) {
      return;
    }
    const std::vector<Dim>* shape = ShapeOf(operand);
    const bool is_kept =
        dialects::OperatorOf(module_, node).Has(dialects::kKeepsType);
    if (shape == nullptr
            ? !is_kept
            : shape->size() != from.rank ||
                  !(is_kept || (*shape)[from.axis] == from.old_dim)) {
      return;
    }
    from.value = operand;
    Add(from);
  }

  void GoOn(const Follower& from) {
    for (const UseId use : module_.uses(from.value)) {
      const NodeId node = module_.user(use);
      if (module_.kind(use) != UseKind::kOperand ||
          dialects::OperatorOf(module_, node).role == Role::kShapeQuery) {
        continue;
      }
      if (use == module_.operand_use(node, 0) &&
          dialects::ChannelAxis(module_, node, from.rank) == from.axis) {
        WarnOfConstant(from, node, "its weights are made for that size");
        continue;
      }
      if (HasOldSizeInShape(from, node)) {
        WarnOfConstant(from, node, "its constant shape has that size too");
      }
      for (const ValueId result : module_.results(node)) {
        if (result.valid()) Carry(from, node, result);
      }
    }
  }

  void Carry(Follower to, NodeId node, ValueId result) {
    const dialects::Operator facts = dialects::OperatorOf(module_, node);
    to.value = result;
    if (const auto* order = std::get_if<std::vector<int64_t>>(
            module_.FindAttribute(node, "perm"))) {
      to.axis = static_cast<size_t>(
          std::find(order->begin(), order->end(), to.axis) - order->begin());
    }
    const std::vector<Dim>* shape = ShapeOf(result);
    if (shape == nullptr) {
      // With no shape to check it by, only the first axis is likely to stay.
      if (facts.Has(dialects::kKeepsType) || to.axis == 0 ||
          facts.role == Role::kAffine) {
        Add(to);
      }
      return;
    }
    const bool keeps_rank = std::exchange(to.rank, shape->size()) == to.rank;
    if (to.axis < to.rank &&
        ((*shape)[to.axis] == to.old_dim
             ? keeps_rank || to.axis == 0
             : keeps_rank && facts.Has(dialects::kKeepsType))) {
      return Add(to);
    }
    const auto same = std::find(shape->begin(), shape->end(), to.old_dim);
    if (keeps_rank && to.axis > 0 && to.axis < to.rank &&
        (facts.role == Role::kLayer || facts.role == Role::kPad ||
         same == shape->end())) {
      // A window, a padding or the like makes another size of it.
      to.old_dim = (*shape)[to.axis];
      to.new_dim = Dim();
      if (to.old_dim.size.value_or(1) != 1) Add(to);
    } else if (same != shape->end() && to.old_dim.size != 1 &&
               std::count(same, shape->end(), to.old_dim) == 1) {
      to.axis = static_cast<size_t>(same - shape->begin());
      Add(to);
    }
  }

  bool HasOldSizeInShape(const Follower& from, NodeId node) const {
    const auto operands = module_.operands(node);
    if (dialects::OperatorOf(module_, node).OperandRole(1) != "shape" ||
        operands.size() < 2 || !operands[1].valid() ||
        !IsConstant(module_, operands[1])) {
      return false;
    }
    const TensorId data = ConstantData(module_, operands[1]);
    if (!data.valid() || !module_.tensor(data).type.valid()) return false;
    const auto width = static_cast<size_t>(
        ElementBits(module_.type_info(module_.tensor(data).type).element) / 8);
    std::string storage;
    const std::string_view sizes =
        module_.TensorBytes(data, storage).value_or("");
    for (size_t at = 0; width > 0 && width <= 8 && at < sizes.size();
         at += width) {
      // A size of 1 may stand anywhere for other reasons.
      if (from.old_dim.size == wire::LittleEndian(sizes.substr(at, width)) &&
          (from.old_dim.size != 1 || at == from.axis * width)) {
        return true;
      }
    }
    return false;
  }

  void WarnOfConstant(const Follower& from, NodeId node, std::string_view why) {
    if (!from.old_dim.size.has_value()) return;
    diagnostics_.Add(Severity::kWarning, "fixed-size", [&] {
      Diagnostic warning;
      warning.name = module_.name(from.value);
      warning.message = absl::StrCat(
          "a node may take only the old size, ", *from.old_dim.size,
          ", on axis ", from.axis, " of ", Quote(warning.name), ": ", why);
      warning.places.emplace_back(locator_.Locate(node)).label = "at";
      return warning;
    });
  }

  const Module& module_;
  DiagnosticList& diagnostics_;
  Locator locator_{module_};
  std::vector<Follower> found_;
  absl::flat_hash_set<std::pair<ValueId, size_t>> seen_;
};

void SetDim(Module& module, const Follower& at) {
  Type type = module.type_info(module.type(at.value));
  (*type.shape)[at.axis] = at.new_dim;
  const TypeId edited = module.InternType(type);
  module.SetType(at.value, edited);
  for (const ValueId tied : module.tied_values(at.value)) {
    module.SetType(tied, edited);
  }
}

}  // namespace

void EditAxes(Module& module, absl::Span<const AxisEdit> edits, bool propagates,
              DiagnosticList& diagnostics) {
  const std::vector<Follower> all = AxisTracer(module, diagnostics).Run(edits);
  for (size_t i = 0; i < edits.size(); ++i) SetDim(module, all[i]);
  Locator locator(module);
  for (const Follower& each : absl::MakeSpan(all).subspan(edits.size())) {
    const TypeId type = module.type(each.value);
    if (!type.valid() || !module.type_info(type).shape.has_value()) continue;
    const Dim stated = (*module.type_info(type).shape)[each.axis];
    // An unknown size contradicts none.
    if (stated == each.new_dim || stated == Dim()) continue;
    if (propagates) {
      SetDim(module, each);
      continue;
    }
    const bool is_fixed = stated.size.has_value();
    diagnostics.Add(
        is_fixed ? Severity::kWarning : Severity::kNote,
        is_fixed ? "contradicted-shape" : "old-dimension", [&] {
          Diagnostic remark;
          remark.name = module.name(each.value);
          remark.message = absl::StrCat(
              "value ", Quote(remark.name), " is still stated to be ",
              ShapeText(module, type), ", though its axis ", each.axis,
              " goes with the one that changed");
          remark.places.emplace_back(locator.Locate(each.value)).label = "at";
          remark.advice = CiteOption("propagate") + " changes it too";
          return remark;
        });
  }
}

}  // namespace namekeep::internal
