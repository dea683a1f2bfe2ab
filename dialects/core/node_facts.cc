#include "namekeep/dialects/core/node_facts.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/base/no_destructor.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/type_text.h"

namespace namekeep::dialects {
namespace {

// Past this a float32 does not hold every whole number.
constexpr double kMaxWholeReal = 1 << 24;

// As a tensor of that type holds it.
Element Stored(const Element& given, ElementType type) {
  std::optional<double> real = given.real;
  const Size whole = given.whole;
  if (type == ElementType::kBool) {
    if (real.has_value()) return {*real != 0 ? 1 : 0, {}};
    return {whole == 0 ? Size(0) : Differ(whole, 0) ? Size(1) : Size(), {}};
  }
  if (type == ElementType::kFloat32 || type == ElementType::kFloat64) {
    if (!real.has_value() && whole.is_number()) {
      real = static_cast<double>(*whole.number());
    }
    if (!real.has_value()) return {whole, {}};
    if (!(std::abs(*real) <= kMaxWholeReal)) return {};
    if (type == ElementType::kFloat32) real = static_cast<float>(*real);
    return {std::trunc(*real) == *real ? static_cast<int64_t>(*real) : Size(),
            real};
  }
  if (!IsWhole(type)) return {};
  const Size cut = real.has_value() && std::abs(*real) <= kMaxWholeReal
                       ? static_cast<int64_t>(*real)
                       : whole;
  const auto [least, most] = RangeOf(type);
  // Else it may wrap around. Sizes are taken to fit 32 bits.
  const bool fits = cut.is_number()
                        ? static_cast<double>(*cut.number()) >= least &&
                              static_cast<double>(*cut.number()) <= most
                        : most >= INT32_MAX && (least < 0 || IsAtLeast(cut, 0));
  return {fits ? cut : Size(), {}};
}

// Absent unless it is from 1 up to `most`.
std::optional<size_t> SmallCount(const InferredType& type, size_t most) {
  const auto is_number = [](Size size) { return size.is_number(); };
  const bool is_fixed =
      type.shape.has_value() && absl::c_all_of(*type.shape, is_number);
  const int64_t count =
      is_fixed ? type.shape->Product().number().value_or(0) : 0;
  return count > 0 && count <= static_cast<int64_t>(most)
             ? std::optional<size_t>(count)
             : std::nullopt;
}

bool IsLostAgainst(Size lost, Size other) {
  return IsFrom(lost, kFromLost) && other.is_number();
}

}  // namespace

Elements ElementsIn(const Module& module, TensorId data) {
  if (!data.valid() || !module.tensor(data).type.valid()) return {};
  const Type& type = module.type_info(module.tensor(data).type);
  if (ElementCount(type).value_or(SIZE_MAX) > kMaxReadElements) return {};
  const Numbers numbers(module, data);
  Elements elements(numbers.size());
  for (size_t i = 0; i < elements.size(); ++i) {
    elements[i] = Stored(IsFloat(type.element) ? Element{Size(), numbers[i]}
                                               : Element{numbers.Whole(i), {}},
                         type.element);
  }
  return elements;
}

void ForgetShape(InferredType& type) {
  type.shape.reset();
  type.data = TensorId();
  type.elements = nullptr;
  type.members = nullptr;
}

std::string InferredTypeText(const Module& module, const InferredType& type) {
  if (type.as_stated.valid()) return TypeText(module, type.as_stated);
  std::string text(ElementTypeName(type.element));
  if (type.is_tensor()) return text;
  if (type.shape.has_value()) text += Escape(type.shape->Text());
  if (type.map_key != ElementType::kUnknown) {
    text = absl::StrCat("map<", ElementTypeName(type.map_key), ",", text, ">");
  }
  if (type.in_sequence) text = absl::StrCat("sequence<", text, ">");
  return type.in_optional ? absl::StrCat("optional<", text, ">") : text;
}

void NodeFacts::ApplyRules(bool with_elements) {
  if (row() == nullptr) return;
  with_elements &= row()->elements != nullptr;
  for (size_t i = 0; with_elements && i < results_.size(); ++i) {
    results_[i].element = row()->elements(*this, i);
  }
  if (row()->shapes != nullptr) Apply([&] { row()->shapes(*this); });
}

void NodeFacts::Apply(absl::FunctionRef<void()> rule) {
  rule();
  for (const InferredType& result : results_) {
    if (!result.shape.has_value()) continue;
    if (result.shape->size() > kMaxRank) GiveUp();
    for (const Size size : *result.shape) {
      if (size.number().value_or(0) >= 0) continue;
      Fail("its result would have the shape ", Escape(result.shape->Text()));
    }
  }
  is_followed_ = ok() && !has_given_up_;
  if (is_followed_) return;
  for (InferredType& result : results_) ForgetShape(result);
}

const InferredType& NodeFacts::In(size_t operand) const {
  static const absl::NoDestructor<InferredType> kNothing;
  return operand < operands_.size() && operands_[operand] != nullptr
             ? *operands_[operand]
             : *kNothing;
}

const Sizes& NodeFacts::ShapeOf(size_t operand) {
  static const absl::NoDestructor<Sizes> kNone;
  if (HasRank(operand)) return *In(operand).shape;
  Operand(operand);
  GiveUp();
  return *kNone;
}

Sizes NodeFacts::ShapeOf(size_t operand, size_t rank) {
  if (Operand(operand).valid() && HasRank(operand)) {
    if (RankOf(operand) == rank) return ShapeOf(operand);
    Fail(DescribeOperand(operand), " must have rank ", rank);
  }
  return Sizes::Repeated(rank);
}

const Elements& NodeFacts::ElementsOf(size_t operand) {
  static const absl::NoDestructor<Elements> kNone;
  const InferredType& type = In(operand);
  if (type.elements != nullptr) return *type.elements;
  if (!type.data.valid()) return *kNone;
  std::unique_ptr<Elements>& elements = decoded_[operand];
  if (elements == nullptr) {
    elements = std::make_unique<Elements>(ElementsIn(module(), type.data));
  }
  return *elements;
}

Element NodeFacts::At(size_t operand, const Index& index) {
  const Elements& elements = ElementsOf(operand);
  if (elements.empty() || !HasRank(operand) || RankOf(operand) > index.size()) {
    return {};
  }
  size_t axis = index.size() - RankOf(operand);
  size_t offset = 0;
  for (const Size each : ShapeOf(operand)) {
    const int64_t size = each.number().value_or(0);
    const int64_t place = size == 1 ? 0 : index[axis];
    if (place < 0 || place >= size) return {};
    offset = offset * static_cast<size_t>(size) + static_cast<size_t>(place);
    ++axis;
  }
  return offset < elements.size() ? elements[offset] : Element();
}

Sizes NodeFacts::List(size_t operand) {
  if (operand < listed_.size()) listed_.set(operand);
  const Size count = ShapeOf(operand).Product();
  const std::optional<size_t> length =
      SmallCount(In(operand), kMaxReadElements);
  if (!length.has_value()) {
    if (count != 0) GiveUp();
    return {};
  }
  Sizes list = Sizes::Repeated(*length);
  size_t at = 0;
  for (const Element& each : ElementsOf(operand)) list.Set(at++, each.whole);
  return list;
}

std::optional<Sizes> NodeFacts::List(size_t operand,
                                     std::string_view attribute) {
  if (HasOperand(operand)) return List(operand);
  if (Has(attribute)) return Sizes(Ints(attribute));
  return std::nullopt;
}

Size NodeFacts::Scalar(size_t operand) {
  Operand(operand);
  const Elements& elements = ElementsOf(operand);
  return elements.size() == 1 ? elements[0].whole : Size();
}

int64_t NodeFacts::Number(Size size) {
  if (!size.is_number()) GiveUp();
  return size.number().value_or(0);
}

std::vector<size_t> NodeFacts::Axes(const Sizes& axes, size_t rank) {
  std::vector<size_t> found;
  if (axes.size() > kMaxRank) {
    GiveUp();
    return found;
  }
  for (const Size each : axes) {
    const size_t axis = Axis(Number(each), rank);
    if (std::count(found.begin(), found.end(), axis) == 0) {
      found.push_back(axis);
    }
  }
  return found;
}

std::string NodeFacts::DescribeOperand(size_t operand) const {
  if (!HasOperand(operand)) return "nothing";
  const InferredType& type = In(operand);
  std::string text = InferredTypeText(module(), type);
  if (type.is_tensor() && HasRank(operand)) text += Escape(type.shape->Text());
  const std::string_view name =
      module().name(module().operands(node())[operand]);
  return name.empty() ? "a tensor of " + text
                      : absl::StrCat(Quote(name), " (", text, ")");
}

void NodeFacts::FailOnBoth(size_t other, std::string_view why) {
  if (ok()) Fail(DescribeOperand(0), " and ", DescribeOperand(other), " ", why);
}

bool NodeFacts::MayEqual(Size a, Size b) {
  is_doubtful_ |= IsLostAgainst(a, b) || IsLostAgainst(b, a);
  return !a.is_number() || !b.is_number() || a == b;
}

Size NodeFacts::Same(Size a, Size b, size_t other, std::string_view what) {
  if (!MayEqual(a, b)) {
    FailOnBoth(other, absl::StrCat("differ in their ", what));
  }
  const bool is_second_better =
      b.is_number() || a.is_unknown() ||
      (IsFrom(a, kFromUnnamed) && !IsFrom(a, kFromEdited) && !b.is_unknown() &&
       !IsFrom(b, kFromUnnamed));
  return is_second_better ? b : a;
}

Sizes NodeFacts::Broadcast(const Sizes& a, const Sizes& b, size_t other) {
  const size_t rank = std::max(a.size(), b.size());
  Sizes shape;
  for (size_t place = rank; place > 0; --place) {
    const Size left = place <= a.size() ? a.FromEnd(place) : 1;
    const Size right = place <= b.size() ? b.FromEnd(place) : 1;
    if (left != 1 && right != 1 && !MayEqual(left, right)) {
      FailOnBoth(other, "do not broadcast");
    }
    shape.Add(dialects::Broadcast(left, right));
  }
  return shape;
}

void NodeFacts::Mixes(const Sizes& sizes) {
  for (const Size size : sizes) Mixes(size);
}

void NodeFacts::ReadsUpTo(size_t lengths, Size size) {
  if (!IsFrom(size, kFromEdited)) return;
  for (const Element& each : ElementsOf(lengths)) {
    Note({AxisUse::kCuts, size, each.whole});
  }
}

void NodeFacts::Compute(absl::FunctionRef<Element(const Index&)> element,
                        size_t result) {
  const auto may_be_known = [](const InferredType* type) {
    return type != nullptr && (type->data.valid() || type->elements != nullptr);
  };
  // Reals matter only as sizes and scales, which follow from constants alone.
  if (IsFloat(Out(result).element)
          ? SmallCount(Out(result), kMaxRank).has_value() &&
                std::all_of(operands_.begin(), operands_.end(),
                            [&](const InferredType* type) {
                              return type == nullptr || may_be_known(type);
                            })
          : std::any_of(operands_.begin(), operands_.end(), may_be_known)) {
    Generate(element, result);
  }
}

void NodeFacts::Generate(absl::FunctionRef<Element(const Index&)> element,
                         size_t result) {
  InferredType& type = Out(result);
  const std::optional<size_t> count = SmallCount(type, kMaxComputedElements);
  if (!count.has_value() || !ok() || has_given_up_) return;
  Elements elements(*count);
  Index index(type.shape->size());
  bool is_any_known = false;
  for (Element& each : elements) {
    each = Stored(element(index), type.element);
    is_any_known |= !each.whole.is_unknown() || each.real.has_value();
    for (size_t axis = index.size(); axis-- > 0;) {
      if (++index[axis] < *(*type.shape)[axis].number()) break;
      index[axis] = 0;
    }
  }
  if (is_any_known) {
    type.elements = std::make_shared<const Elements>(std::move(elements));
  }
}

void NodeFacts::KeepElements() {
  InferredType& result = Out(0);
  if ((In(0).data.valid() || In(0).elements != nullptr) &&
      result.element == In(0).element && result.shape.has_value() &&
      HasRank(0) && result.shape->Product() == ShapeOf(0).Product()) {
    result.data = In(0).data;
    result.elements = In(0).elements;
  }
}

}  // namespace namekeep::dialects
