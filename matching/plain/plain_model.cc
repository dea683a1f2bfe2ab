#include "namekeep/matching/plain/plain_model.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/source.h"
#include "namekeep/matching/matcher/node_order.h"
#include "namekeep/matching/plain/spellings.h"

namespace namekeep::matching {
namespace {

using dialects::FormulaStep;
using dialects::Scaling;
using Member = PlainModel::Member;

constexpr int kMaxSteps = 64;

// Lends a module the data of others.
struct BorrowedData : Source {
  std::string_view format() const override { return ""; }
  std::string_view bytes() const override { return ""; }
  absl::StatusOr<std::string_view> DecodeTensor(
      TensorId tensor, std::string& storage) const override {
    return lenders[tensor].first->TensorBytes(lenders[tensor].second, storage);
  }
  // Data that cannot be read equals no other.
  void ForEachDetail(
      Holder holder,
      absl::FunctionRef<void(std::string_view)> visit) const override {
    if (holder.tensor().valid()) {
      visit(absl::StrCat(side, holder.tensor().index()));
    }
  }

  std::string_view side;
  IdVector<TensorId, std::pair<const Module*, TensorId>> lenders;
};

bool IsHalf(ElementType element) {
  return element == ElementType::kFloat16 || element == ElementType::kBfloat16;
}

// The same for a real and for what a converter to half precision makes of it.
double Coarse(double number) {
  constexpr double kGreatest = 1e4;
  constexpr int kBits = 7;
  int exponent = 0;
  const double fraction =
      std::frexp(std::clamp(number, -kGreatest, kGreatest), &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, kBits)), exponent - kBits);
}

class Simplifier {
 public:
  Simplifier(Contents& contents, const Counterpart& other, bool skips_clamps)
      : contents_(contents),
        model_(contents.module()),
        other_(other),
        skips_clamps_(skips_clamps) {
    data_->side = other.lends_all ? "first" : "second";
    plain_.Adopt(data_);
    const auto dialects = model_.dialects(model_.main_graph());
    plain_.SetDialects(graph_, {dialects.begin(), dialects.end()});
    result_.members = IdVector<ValueId, Member>(model_.value_ids().size());
  }

  PlainModel Run() && {
    const GraphId main = model_.main_graph();
    for (const ValueId value : model_.inputs(main)) {
      if (!model_.data(value).valid()) {
        Define(value, plain_.AddInput(graph_, ""));
      }
    }
    for (const ValueId value : model_.initializers(main)) AddConstant(value);
    for (const NodeId node : SortNodes(model_)) {
      if (model_.graph(node) == main) AddNode(node);
    }
    for (const ValueId value : model_.outputs(main)) {
      const ValueId plain = PlainOf(value);
      plain_.AddOutput(graph_, plain);
      if (!plain.valid() ||
          model_.kind(members()[value].anchor) == ValueKind::kInput) {
        continue;
      }
      plain_.SetName(plain, model_.name(value));
      if (!plain_.type(plain).valid()) {
        plain_.SetType(plain,
                       TypeOf(model_, model_.type(value), /*as_reals=*/true));
      }
    }
    return std::move(result_);
  }

 private:
  IdVector<ValueId, Member>& members() { return result_.members; }
  Member MemberOf(ValueId value) { return members().GetOrDefault(value); }
  ValueId PlainOf(ValueId value) { return MemberOf(value).plain; }
  ValueId At(absl::Span<const ValueId> values, size_t index) const {
    return index < values.size() ? values[index] : ValueId();
  }

  // Without symbols. With `as_reals`, all reals and what stands for them are
  // float32.
  TypeId TypeOf(const Module& owner, TypeId id, bool as_reals,
                bool is_integer = false) {
    if (!id.valid() || owner.type_info(id).kind != TypeKind::kTensor) return {};
    const Type& given = owner.type_info(id);
    Type type;
    const bool is_real =
        is_integer || PrecisionOf(given.element) > 0 ||
        (given.quantization.has_value() && ElementBits(given.element) <= 16);
    type.element = as_reals && is_real ? ElementType::kFloat32 : given.element;
    type.shape = given.shape;
    for (size_t i = 0; type.shape.has_value() && i < type.shape->size(); ++i) {
      (*type.shape)[i].symbol = DimId();
    }
    return plain_.InternType(type);
  }

  TensorId Borrow(const Module& owner, TensorId data) {
    const TensorId borrowed = plain_.AddTensor(
        {TypeOf(owner, owner.tensor(data).type, /*as_reals=*/false),
         std::nullopt,
         {},
         {}});
    data_->lenders.Grow(borrowed) = {&owner, data};
    return borrowed;
  }

  void Define(ValueId value, ValueId plain, bool is_integer = false) {
    if (!value.valid() || !plain.valid()) return;
    members()[value] = {plain, {}, value, is_integer};
    plain_.SetName(plain, model_.name(value));
    if (!plain_.data(plain).valid()) {
      plain_.SetType(plain, TypeOf(model_, model_.type(value),
                                   /*as_reals=*/true, is_integer));
    }
  }

  void AddConstant(ValueId value) {
    const TensorId data = contents_.TensorOf(value);
    if (!data.valid() || !contents_.TypeOf(value).valid()) {
      return Copy(model_.producer(value));
    }
    const ElementType element =
        model_.type_info(contents_.TypeOf(value)).element;
    const bool is_sought =
        other_.weights.WithData(contents_.DataOf(value)).empty() &&
        (other_.lends_all || PrecisionOf(element) == 0 || IsHalf(element));
    const std::optional<Weights> weights =
        is_sought || PrecisionOf(element) == 0 ? WeightsOf(contents_, value)
                                               : std::nullopt;
    const bool is_integer = weights.has_value() && weights->is_integer();
    const bool is_rounded =
        is_integer || (weights.has_value() && IsHalf(element));
    auto found =
        weights.has_value() ? other_.weights.Find(*weights) : std::nullopt;
    // Where the other model's are the rounded ones, it borrows from this.
    if (found.has_value() && !is_rounded &&
        (found->is_transposed ||
         IsHalf(other_.contents.module()
                    .type_info(other_.contents.TypeOf(found->constant))
                    .element))) {
      found.reset();
    }
    const ValueId plain = plain_.AddInitializer(
        graph_, "",
        found.has_value() ? Borrow(other_.contents.module(),
                                   other_.contents.TensorOf(found->constant))
                          : Borrow(model_, data));
    const bool is_doubtful = is_rounded && !found.has_value();
    Define(value, is_doubtful ? Veiled(plain_, plain) : plain, is_integer);
    members()[value].is_doubtful = is_doubtful;
  }

  void AddNode(NodeId node) {
    if (dialects::IsConstantNode(model_, node) &&
        At(model_.results(node), 0).valid()) {
      return AddConstant(model_.results(node)[0]);
    }
    if (PassOver(node)) return;
    const dialects::Formula formula = dialects::FormulaOf(model_, node);
    formula.empty() ? Copy(node) : Spell(node, formula);
  }

  // Whether a node computes the value, and one other reads it in any of its
  // forms.
  bool HasOneReader(ValueId value) {
    int steps = 0;
    while (members()[value].wrapped.valid() && ++steps < kMaxSteps) {
      value = members()[value].wrapped;
    }
    if (!model_.producer(value).valid()) return false;
    std::vector<ValueId> forms = {value};
    int readers = 0;
    for (size_t i = 0; i < forms.size(); ++i) {
      for (const UseId use : model_.uses(forms[i])) {
        if (++steps > kMaxSteps) return false;
        if (!IsRead(model_.kind(use))) continue;
        const NodeId node = model_.user(use);
        const dialects::Operator& facts =
            node.valid() ? dialects::OperatorOf(model_, node)
                         : dialects::OperatorNamed("", "");
        if (!facts.Rounds() && !facts.Has(dialects::kCasts) &&
            facts.role != dialects::Role::kCopy) {
          ++readers;
        } else if (At(model_.results(node), 0).valid()) {
          forms.push_back(model_.results(node)[0]);
        }
      }
    }
    return readers == 1;
  }

  // Returns whether the node is a wrapper, or works only on scales.
  bool PassOver(NodeId node) {
    const auto operands = model_.operands(node);
    const auto results = model_.results(node);
    const ValueId result = At(results, 0);
    if (!result.valid() || !At(operands, 0).valid()) return false;
    const Member source = members()[operands[0]];
    const dialects::Operator& facts = dialects::OperatorOf(model_, node);
    if (source.is_scale) return members()[result].is_scale = true;
    const bool quantizes = facts.Has(dialects::kQuantizes);
    const bool is_cast = facts.Has(dialects::kCasts) &&
                         PrecisionOf(dialects::FirstResultElement(
                             model_, node, ElementType::kUnknown)) > 0;
    const bool rescales = facts.Has(dialects::kMultiplies) &&
                          source.is_integer &&
                          MemberOf(At(operands, 1)).is_scale;
    const bool rounds =
        facts.Rounds() || rescales || (is_cast && source.is_integer);
    if (!source.plain.valid()) return false;
    const bool is_wrapper = rounds || is_cast ||
                            facts.role == dialects::Role::kCopy ||
                            (skips_clamps_ && facts.Has(dialects::kClamps) &&
                             HasOneReader(operands[0]));
    if (!is_wrapper) return false;
    // Where the scales are part of the type, integers are tensors like any
    // other.
    const bool is_integer =
        model_.rules().links_by_name &&
        (quantizes || (source.is_integer && (is_cast || !rounds)));
    members()[result] = {source.plain, operands[0],
                         rounds ? source.anchor : result, is_integer};
    if (quantizes && At(results, 1).valid()) {
      members()[results[1]].is_scale = true;
    }
    return true;
  }

  NodeId Make(std::string_view kind, const Values& operands,
              size_t result_count, NodeId attributes_of) {
    const NodeId node = AddInOneSpelling(plain_, kind, operands, result_count);
    if (!attributes_of.valid()) return node;
    for (const AttributeId id : model_.attributes(attributes_of)) {
      const std::string_view name = model_.attribute_name(id);
      AttributeValue value = model_.attribute_value(id);
      if (dialects::IsIncidental(plain_.op(node), name) ||
          std::holds_alternative<std::vector<UseId>>(value) ||
          (skips_clamps_ && name == "fused_activation_function")) {
        continue;
      }
      if (auto* data = std::get_if<TensorId>(&value)) {
        const Numbers numbers(model_, *data);
        const bool is_real =
            numbers.size() == 1 && PrecisionOf(numbers.element()) > 0;
        value = is_real ? AttributeValue(Coarse(numbers[0]))
                        : Borrow(model_, *data);
      }
      if (std::holds_alternative<TypeId>(value) ||
          std::holds_alternative<std::vector<TypeId>>(value) ||
          std::holds_alternative<std::vector<TensorId>>(value)) {
        value = static_cast<int64_t>(contents_.Of(attributes_of, id));
      }
      plain_.AppendAttribute(node, name, std::move(value));
    }
    return node;
  }

  void Copy(NodeId node) {
    if (!node.valid()) return;
    Values operands;
    // What regions compute is not seen here, so such a node equals no other.
    bool is_opaque = !model_.regions(node).empty();
    for (const ValueId operand : RawReads(model_, node)) {
      is_opaque |=
          !operands.emplace_back(PlainOf(operand)).valid() && operand.valid();
    }
    const auto results = model_.results(node);
    const NodeId copy = Make(model_.kind(node), operands, results.size(), node);
    if (is_opaque) {
      plain_.AppendAttribute(copy, data_->side, int64_t{node.index()});
      plain_.AddRegion(copy, "");
    }
    result_.origins.Grow(copy) = node;
    const bool moves_integers =
        MemberOf(At(model_.operands(node), 0)).is_integer &&
        model_.rules().links_by_name &&
        dialects::FirstResultElement(model_, node, ElementType::kInt8) ==
            ElementType::kInt8;
    for (size_t i = 0; i < results.size(); ++i) {
      Define(results[i], plain_.results(copy)[i], moves_integers);
    }
  }

  // Returns whether the first result is integers that stand for reals.
  bool NoteScalings(NodeId node) {
    bool gives_integers = false;
    for (const Scaling& scaling : dialects::ScalingsOf(model_, node)) {
      if (!scaling.integers.valid()) continue;
      gives_integers |= model_.producer(scaling.integers) == node;
      if (scaling.form == Scaling::kPacked) {
        members()[scaling.integers].packed_bits = scaling.bits;
      }
    }
    return gives_integers;
  }

  // Takes its operands off the stack. Invalid if it would do nothing.
  NodeId ApplyStep(NodeId node, const FormulaStep& step, Values& stack) {
    Values taken(stack.end() - static_cast<ptrdiff_t>(step.number),
                 stack.end());
    stack.resize(stack.size() - step.number);
    while (!taken.empty() && !taken.back().valid()) taken.pop_back();
    const dialects::Operator& facts = dialects::OperatorNamed("onnx", step.op);
    if (taken.size() == 1 &&
        (facts.role == dialects::Role::kAffine ||
         (skips_clamps_ && facts.Has(dialects::kClamps)))) {
      stack.push_back(taken[0]);
      return {};
    }
    const NodeId made = Make(absl::StrCat("onnx::", step.op), taken, 1,
                             step.takes_attributes ? node : NodeId());
    stack.push_back(plain_.results(made)[0]);
    return made;
  }

  void Spell(NodeId node, const dialects::Formula& formula) {
    const auto results = model_.results(node);
    Values stack;
    bool has_head = false;
    for (const FormulaStep& step : formula) {
      if (step.sort == FormulaStep::kOperand) {
        stack.push_back(PlainOf(At(model_.operands(node), step.number)));
      } else if (step.sort == FormulaStep::kAlpha) {
        const double alpha =
            dialects::NodeReader(model_, node,
                                 &dialects::OperatorOf(model_, node))
                .Real("alpha", 1);
        stack.push_back(alpha != 1 ? AddScalar(plain_, alpha) : ValueId());
      } else if (step.sort == FormulaStep::kOperator) {
        const NodeId made = ApplyStep(node, step, stack);
        if (made.valid() && !std::exchange(has_head, true)) {
          result_.origins.Grow(made) = node;
        }
      } else if (At(results, step.number).valid() &&
                 !plain_.name_id(stack.back()).valid()) {
        Define(results[step.number], stack.back());
      }
    }
    Define(At(results, 0), stack.back(), NoteScalings(node));
  }

  Contents& contents_;
  const Module& model_;
  const Counterpart& other_;
  const bool skips_clamps_;
  PlainModel result_;
  Module& plain_ = result_.module;
  const GraphId graph_ = plain_.main_graph();
  std::shared_ptr<BorrowedData> data_ = std::make_shared<BorrowedData>();
};

}  // namespace

bool MayGainFromPlainForms(Contents& a, Contents& b) {
  // A runtime may widen such a model, whose names are not for the wider
  // tensors.
  for (const TypeId id : b.module().type_ids()) {
    if (IsHalf(b.module().type_info(id).element)) return false;
  }
  if (HasOtherSpelling(a.module()) || HasOtherSpelling(b.module())) return true;
  const WeightIndex index(b);
  const auto ours = a.module().initializers(a.module().main_graph());
  return std::any_of(ours.begin(), ours.end(), [&](ValueId value) {
    if (!index.WithData(a.DataOf(value)).empty()) return false;
    const std::optional<Weights> weights = WeightsOf(a, value);
    return weights.has_value() && index.Find(*weights).has_value();
  });
}

bool HasRounding(const Module& module) {
  for (const TypeId id : module.type_ids()) {
    const Type& type = module.type_info(id);
    if (IsHalf(type.element) ||
        (type.quantization.has_value() && ElementBits(type.element) <= 16)) {
      return true;
    }
  }
  return dialects::HasQuantizedOperators(module);
}

PlainModel MakePlain(Contents& contents, const Counterpart& other,
                     bool skips_clamps) {
  return Simplifier(contents, other, skips_clamps).Run();
}

}  // namespace namekeep::matching
