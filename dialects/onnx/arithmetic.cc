// Operators on single elements, reductions, and those that make tensors.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/onnx_elements.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"

namespace namekeep::dialects {
namespace {

ElementType CastTo(NodeFacts& op, size_t /*result*/) {
  return ElementIn(op, "to");
}

ElementType DrawnAs(NodeFacts& op, size_t /*result*/) {
  return ElementIn(op, "dtype", op.In(0).element);
}

ElementType OfDropout(NodeFacts& op, size_t result) {
  constexpr int64_t kFirstOpsetWithBooleanMask = 10;
  return result == 1 && op.opset() >= kFirstOpsetWithBooleanMask
             ? ElementType::kBool
             : op.In(0).element;
}

// The one attribute that a Constant has.
const AttributeValue* ConstantValue(NodeFacts& op) {
  const auto attributes = op.module().attributes(op.node());
  for (const AttributeId id : attributes) {
    const AttributeValue* value = op.Find(op.module().attribute_name(id));
    if (value != nullptr) return value;
  }
  return nullptr;
}

TypeId TypeOfTensor(NodeFacts& op, const AttributeValue* value) {
  const auto* data = std::get_if<TensorId>(value);
  return data != nullptr ? op.module().tensor(*data).type : TypeId();
}

template <typename T>
bool HoldsOneOrMore(const AttributeValue* value) {
  return std::get_if<T>(value) != nullptr ||
         std::get_if<std::vector<T>>(value) != nullptr;
}

ElementType OfConstant(NodeFacts& op, size_t /*result*/) {
  const AttributeValue* value = ConstantValue(op);
  if (HoldsOneOrMore<int64_t>(value)) return ElementType::kInt64;
  if (HoldsOneOrMore<double>(value)) return ElementType::kFloat32;
  if (HoldsOneOrMore<std::string_view>(value)) return ElementType::kString;
  const TypeId type = TypeOfTensor(op, value);
  return type.valid() ? op.module().type_info(type).element
                      : ElementType::kUnknown;
}

Element AsElement(int64_t whole) { return {whole, {}}; }
Element AsElement(double real) { return {Size(), real}; }
Element AsElement(std::string_view /*text*/) { return {}; }

template <typename T>
void GiveLiteral(NodeFacts& op, const AttributeValue* value) {
  if (const T* one = std::get_if<T>(value)) {
    op.Give({});
    op.Generate([&](const Index& /*index*/) { return AsElement(*one); });
  } else if (const auto* list = std::get_if<std::vector<T>>(value)) {
    op.Give({static_cast<int64_t>(list->size())});
    op.Generate([&](const Index& index) {
      return AsElement((*list)[static_cast<size_t>(index[0])]);
    });
  }
}

void HoldsConstant(NodeFacts& op) {
  const AttributeValue* value = ConstantValue(op);
  if (const TypeId type = TypeOfTensor(op, value); type.valid()) {
    op.Out(0) = op.host().FromType(type);
    op.Out(0).data = std::get<TensorId>(*value);
  }
  GiveLiteral<int64_t>(op, value);
  GiveLiteral<double>(op, value);
  GiveLiteral<std::string_view>(op, value);
}

ElementType OfFilling(NodeFacts& op, size_t result) {
  return op.Has("value") ? OfConstant(op, result) : ElementType::kFloat32;
}

void FillsShape(NodeFacts& op) {
  const auto* data = std::get_if<TensorId>(op.Find("value"));
  const Elements value =
      data != nullptr ? ElementsIn(op.module(), *data) : Elements();
  Fill(op, !op.Has("value") ? Element{0, {}}
           : value.empty()  ? Element()
                            : value[0]);
}

void HasGivenShape(NodeFacts& op) { op.Give(Sizes(op.Ints("shape"))); }

void DrawsClasses(NodeFacts& op) {
  op.Give({op.ShapeOf(0, 2)[0], op.Int("sample_size")});
}

template <BinaryFold kFold = nullptr>
void Reduces(NodeFacts& op) {
  if (op.HasOperand(1) && op.Int("keepdims") != 0 &&
      (!op.HasRank(1) || !op.ShapeOf(1).Numbers().has_value())) {
    return Reduce(op, Sizes{Size()}, /*keeps_axes=*/true);
  }
  std::optional<Sizes> axes = op.List(1, "axes");
  if (!axes.has_value() || axes->empty()) {
    if (op.Flag("noop_with_empty_axes")) return SameShape(op);
    axes.reset();
  }
  Reduce(op, axes, op.Int("keepdims") != 0, kFold);
}

// Until opset 13 it worked on all axes from its own on.
void Normalizes(NodeFacts& op) {
  constexpr int64_t kFirstOpsetWithOneAxis = 13;
  AlongAxis(op);
  if (op.opset() >= kFirstOpsetWithOneAxis) return;
  op.Mixes(op.ShapeOf(0).Part(op.Axis(op.Int("axis"), op.RankOf(0))));
}

void NormalizesAlongAxes(NodeFacts& op) {
  SameShape(op);
  for (const int64_t axis : op.Ints("axes")) {
    op.Mixes(op.ShapeOf(0)[static_cast<size_t>(
        axis < 0 ? axis % (kMaxSize + 1) + static_cast<int64_t>(op.RankOf(0))
                 : axis)]);
  }
}

void Clips(NodeFacts& op) {
  SameShape(op);
  if (op.operand_count() < 2) return;
  op.Compute([&](const Index& index) {
    Element value = op.At(0, index);
    if (op.HasOperand(1)) value = fold::Greatest(value, op.At(1, index));
    return op.HasOperand(2) ? fold::Least(value, op.At(2, index)) : value;
  });
}

void CountsElements(NodeFacts& op) {
  op.Give({});
  if (!op.HasRank(0)) return;
  op.Generate([&](const Index& /*index*/) {
    return Element{op.ShapeOf(0).Product(), {}};
  });
}

void IsLoss(NodeFacts& op) {
  const Sizes scores = op.HasRank(0) ? op.ShapeOf(0) : Sizes();
  if (op.HasRank(0)) op.Give(scores, 1);
  const bool is_total = op.Text("reduction") != "none";
  op.Mixes(is_total ? scores : scores.Part(1, 1));
  op.Give(is_total ? Sizes() : op.ShapeOf(0).Spliced(1, 1, {}));
}

void SplitsStrings(NodeFacts& op) {
  op.Give(op.ShapeOf(0).Then({Size()}));
  op.Give(op.ShapeOf(0), 1);
}

// It drops or counts the words of each row.
void ChangesLastAxis(NodeFacts& op) {
  op.Mixes(op.ShapeOf(0).FromEnd(1));
  op.Give(op.ShapeOf(0).WithoutLast(1).Then({Size()}));
}

void CountsTerms(NodeFacts& op) {
  ChangesLastAxis(op);
  const Integers places = op.Ints("ngram_indexes");
  if (places.empty()) return;
  const Size last = *std::max_element(places.begin(), places.end());
  op.Give(op.ShapeOf(0).WithoutLast(1).Then({last + 1}));
}

}  // namespace

ElementType ElementIn(NodeFacts& op, std::string_view attribute,
                      ElementType otherwise) {
  const AttributeValue* given = op.Find(attribute);
  if (given == nullptr) return otherwise;
  const auto* code = std::get_if<int64_t>(given);
  if (code == nullptr) return ElementType::kUnknown;
  return *code == 0 ? otherwise : OnnxElementType(static_cast<uint64_t>(*code));
}

void AddOnnxArithmetic(Table& table) {
  table.AddEach(
      {"Acos",       "Acosh",      "Asin",  "Asinh", "Atan",      "Atanh",
       "BitwiseNot", "Cos",        "Cosh",  "Expm1", "HardSwish", "Log1p",
       "Mish",       "Reciprocal", "Round", "Sign",  "Sin",       "Sinh",
       "Softplus",   "Softsign",   "Tan"},
      SameShape);
  table.Add("Celu", SameShape).Default("alpha", 1.0F);
  table.Add("Elu", SameShape).Default("alpha", 1.0F);
  table.Add("Gelu", SameShape).Default("approximate", "none");
  table.Add("HardSigmoid", SameShape)
      .Default("alpha", 0.2F)
      .Default("beta", 0.5F);
  table.Add("LeakyRelu", SameShape).Default("alpha", 0.01F);
  table.Add("Selu", SameShape)
      .Default("alpha", 1.6732F)
      .Default("alpha", 1.6732632F, 6)
      .Default("gamma", 1.0507F)
      .Default("gamma", 1.050701F, 6);
  table.Add("Shrink", SameShape).Default("bias", 0.0F).Default("lambd", 0.5F);
  table.Add("Swish", SameShape).Default("alpha", 1.0F);
  table.Add("ThresholdedRelu", SameShape).Default("alpha", 1.0F);
  table.Add("Erf", SameShape).Is(Role::kInjective);
  table.Add("Exp", SameShape).Is(Role::kInjective);
  table.Add("Log", SameShape).Is(Role::kInjective);
  table.Add("Sigmoid", SameShape).Is(Role::kInjective);
  table.Add("Tanh", SameShape).Is(Role::kInjective);
  table.Add("Neg", Maps<fold::Negative>).Is(Role::kInjective);
  table.Add("Sqrt", Maps<fold::Root>).Is(Role::kInjective);
  table.Add("Abs", Maps<fold::Magnitude>);
  table.Add("Ceil", Maps<fold::Ceiling>);
  table.Add("Floor", Maps<fold::Floor>);
  table.Add("Not", Maps<fold::Opposite>).Gives(kBooleans);
  table.Add("Relu", SameShape).Is(kClamps | kMoves);
  table.Add("Clip", Clips)
      .Is(kClamps | kMoves)
      .Reads({"", "min", "max"})
      .Default("max", 3.4028235e+38F, 6)
      .Default("min", -3.4028235e+38F, 6);
  table.Add("IsInf", SameShape)
      .Gives(kBooleans)
      .Default("detect_negative", 1)
      .Default("detect_positive", 1);
  table.Add("IsNaN", SameShape).Gives(kBooleans);
  table.Add("RegexFullMatch", SameShape).Gives(kBooleans);
  table.Add("Identity", Copies).Is(Role::kCopy).Is(kMoves);
  table.Add("Dropout", SameShape)
      .Gives(OfDropout)
      .Is(Role::kMayVanish)
      .Reads({"", "ratio", "training_mode"})
      .Default("is_test", 0)
      .Default("ratio", 0.5F);
  table.Add("Cast", Converts)
      .Gives(CastTo)
      .Is(Role::kMayVanish)
      .Is(kCasts)
      .Default("round_mode", "up")
      .Default("saturate", 1);
  table.Add("CastLike", Converts)
      .Gives(Like<1>)
      .Is(kImitatesType)
      .Default("round_mode", "up")
      .Default("saturate", 1);
  table.Add("BitCast", SameShape).Gives(CastTo);

  table.Add("Add", Combines<fold::Sum>)
      .Is(Role::kAffine)
      .Is(kAdds)
      .Default("broadcast", 0);
  table.Add("Sub", Combines<fold::Difference>)
      .Is(Role::kAffine)
      .Is(kSubtracts)
      .Default("broadcast", 0);
  table.Add("Mul", Combines<fold::Product>)
      .Is(Role::kAffine)
      .Is(kMultiplies)
      .Default("broadcast", 0);
  table.Add("Div", Combines<fold::Quotient>)
      .Is(Role::kAffine)
      .Is(kDivides)
      .Reads({"", "divisor"})
      .Default("broadcast", 0);
  table.Add("Mod", Remains).Default("fmod", 0);
  table.Add("Pow", Combines<fold::Power>)
      .Reads({"", "exponent"})
      .Default("broadcast", 0);
  table.Add("Sum", Combines<fold::Sum>);
  table.Add("Max", Combines<fold::Greatest>).Is(kMoves);
  table.Add("Min", Combines<fold::Least>).Is(kMoves);
  table.AddEach({"BitShift", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "Mean",
                 "StringConcat"},
                Broadcasts);
  table.Add("GeGLU", Broadcasts).Default("approximate", "none");
  table.Add("SwiGLU", Broadcasts).Default("alpha", 1.0F);
  table.Add("PRelu", Broadcasts).Reads({"", "weight"});
  table.Add("And", Combines<fold::Least>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  table.Add("Or", Combines<fold::Greatest>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  table.Add("Xor", Combines<fold::IsUnequal>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  table.Add("Equal", Combines<fold::IsEqual>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  table.Add("Greater", Combines<fold::IsGreater>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  table.Add("GreaterOrEqual", Combines<fold::IsGreaterOrEqual>)
      .Gives(kBooleans);
  table.Add("Less", Combines<fold::IsLess>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  table.Add("LessOrEqual", Combines<fold::IsLessOrEqual>).Gives(kBooleans);
  table.Add("Where", Selects).Gives(Like<1>).Reads({"condition"});

  table.Add("Hardmax", Normalizes).Default("axis", 1).Default("axis", -1, 13);
  table.Add("LogSoftmax", Normalizes)
      .Default("axis", 1)
      .Default("axis", -1, 13);
  table.Add("Softmax", Normalizes).Default("axis", 1).Default("axis", -1, 13);
  table.Add("LogCumSumExp", AlongAxis).Default("axis", 0);
  table.Add("LpNormalization", AlongAxis).Default("axis", -1).Default("p", 2);
  table.Add("CumProd", AlongGivenAxis)
      .Default("exclusive", 0)
      .Default("reverse", 0);
  table.Add("CumSum", AlongGivenAxis)
      .Default("exclusive", 0)
      .Default("reverse", 0);
  table.Add("MeanVarianceNormalization", NormalizesAlongAxes)
      .DefaultList("axes", Integers{0, 2, 3})
      .Default("epsilon", 1e-09F);
  table.Add("ArgMax", FindsExtreme)
      .Gives(kIndices)
      .Default("axis", 0)
      .Default("keepdims", 1)
      .Default("select_last_index", 0);
  table.Add("ArgMin", FindsExtreme)
      .Gives(kIndices)
      .Default("axis", 0)
      .Default("keepdims", 1)
      .Default("select_last_index", 0);
  table.Add("ReduceL1", Reduces)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceL2", Reduces)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceMean", Reduces)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceLogSum", Reduces)
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceLogSumExp", Reduces)
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceSumSquare", Reduces)
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceMax", Reduces<fold::Greatest>)
      .Is(kMoves)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceMin", Reduces<fold::Least>)
      .Is(kMoves)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceProd", Reduces<fold::Product>)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("ReduceSum", Reduces<fold::Sum>)
      .Reads({"", "axes"})
      .Default("keepdims", 1)
      .Default("noop_with_empty_axes", 0);
  table.Add("NegativeLogLikelihoodLoss", IsLoss).Default("reduction", "mean");
  table.Add("SoftmaxCrossEntropyLoss", IsLoss).Default("reduction", "mean");

  table.Add("Constant", HoldsConstant).Gives(OfConstant).Is(Role::kConstant);
  table.Add("ConstantOfShape", FillsShape).Gives(OfFilling).Reads({"shape"});
  table.Add("Range", Counts)
      .Reads({"start", "limit", "delta"})
      .Default("stash_type", 1);
  table.Add("Shape", ListsSizes)
      .Gives(kIndices)
      .Is(Role::kShapeQuery)
      .Default("start", 0);
  table.Add("Size", CountsElements).Gives(kIndices).Is(Role::kShapeQuery);
  table.Add("Bernoulli", SameShape).Gives(DrawnAs);
  table.Add("RandomNormalLike", SameShape)
      .Gives(DrawnAs)
      .Default("mean", 0.0F)
      .Default("scale", 1.0F);
  table.Add("RandomUniformLike", SameShape)
      .Gives(DrawnAs)
      .Default("high", 1.0F)
      .Default("low", 0.0F);
  table.Add("EyeLike", AlongAllAxes).Gives(DrawnAs).Default("k", 0);
  table.Add("RandomNormal", HasGivenShape)
      .Gives(DrawnAs)
      .Default("dtype", 1)
      .Default("mean", 0.0F)
      .Default("scale", 1.0F);
  table.Add("RandomUniform", HasGivenShape)
      .Gives(DrawnAs)
      .Default("dtype", 1)
      .Default("high", 1.0F)
      .Default("low", 0.0F);
  table.Add("Multinomial", DrawsClasses)
      .Gives(DrawnAs)
      .Default("dtype", 6)
      .Default("sample_size", 1);

  table.Add("StringNormalizer", ChangesLastAxis)
      .Default("case_change_action", "NONE")
      .Default("is_case_sensitive", 0);
  table.Add("StringSplit", SplitsStrings)
      .Gives(LikeFirstThen<ElementType::kInt64>);
  table.Add("TfIdfVectorizer", CountsTerms).Gives(kFloats);
}

}  // namespace namekeep::dialects
