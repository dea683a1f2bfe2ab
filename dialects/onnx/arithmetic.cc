// Operators on single elements.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/onnx_elements.h"
#include "namekeep/dialects/rules/elementwise.h"

namespace namekeep::dialects {
namespace {

ElementType CastTo(NodeFacts& op, size_t /*result*/) {
  return ElementIn(op, "to");
}

ElementType OfDropout(NodeFacts& op, size_t result) {
  constexpr int64_t kFirstOpsetWithBooleanMask = 10;
  return result == 1 && op.opset() >= kFirstOpsetWithBooleanMask
             ? ElementType::kBool
             : op.In(0).element;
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

Formula BiasGelu(NodeReader& /*op*/) {
  return Apply("Gelu", {Apply("Add", {In(0), In(1)})});
}

Formula FastGelu(NodeReader& /*op*/) {
  return ApplyWithText("Gelu", {Apply("Add", {In(0), In(1)})}, "approximate",
                       "tanh");
}

Formula PlainGelu(NodeReader& /*op*/) { return Apply("Gelu", {In(0)}); }

Formula QuickGelu(NodeReader& /*op*/) {
  return Apply("Mul",
               {In(0), Apply("Sigmoid", {Apply("Mul", {In(0), Alpha()})})});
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
  const auto pointwise = [&](std::string_view op,
                             ShapeRule shapes) -> Operator& {
    return table.Add(op, shapes).Is(kPointwise);
  };
  table.AddEach(
      {"Acos",       "Acosh",      "Asin",  "Asinh", "Atan",      "Atanh",
       "BitwiseNot", "Cos",        "Cosh",  "Expm1", "HardSwish", "Log1p",
       "Mish",       "Reciprocal", "Round", "Sign",  "Sin",       "Sinh",
       "Softplus",   "Softsign",   "Tan"},
      SameShape, kPointwise);
  pointwise("Celu", SameShape).Default("alpha", 1.0F);
  pointwise("Elu", SameShape).Default("alpha", 1.0F);
  pointwise("Gelu", SameShape).Default("approximate", "none");
  pointwise("HardSigmoid", SameShape)
      .Default("alpha", 0.2F)
      .Default("beta", 0.5F);
  pointwise("LeakyRelu", SameShape).Default("alpha", 0.01F);
  pointwise("Selu", SameShape)
      .Default("alpha", 1.6732F)
      .Default("alpha", 1.6732632F, 6)
      .Default("gamma", 1.0507F)
      .Default("gamma", 1.050701F, 6);
  pointwise("Shrink", SameShape).Default("bias", 0.0F).Default("lambd", 0.5F);
  pointwise("Swish", SameShape).Default("alpha", 1.0F);
  pointwise("ThresholdedRelu", SameShape).Default("alpha", 1.0F);
  pointwise("Erf", SameShape).Is(Role::kInjective);
  pointwise("Exp", SameShape).Is(Role::kInjective);
  pointwise("Log", SameShape).Is(Role::kInjective);
  pointwise("Sigmoid", SameShape).Is(Role::kInjective);
  pointwise("Tanh", SameShape).Is(Role::kInjective);
  pointwise("Neg", Maps<fold::Negative>).Is(Role::kInjective);
  pointwise("Sqrt", Maps<fold::Root>).Is(Role::kInjective);
  pointwise("Abs", Maps<fold::Magnitude>);
  pointwise("Ceil", Maps<fold::Ceiling>);
  pointwise("Floor", Maps<fold::Floor>);
  pointwise("Not", Maps<fold::Opposite>).Gives(kBooleans);
  pointwise("Relu", SameShape).Is(kClamps | kMoves);
  pointwise("Clip", Clips)
      .Is(kClamps | kMoves)
      .Reads({"", "min", "max"})
      .Default("max", 3.4028235e+38F, 6)
      .Default("min", -3.4028235e+38F, 6);
  pointwise("IsInf", SameShape)
      .Gives(kBooleans)
      .Default("detect_negative", 1)
      .Default("detect_positive", 1);
  pointwise("IsNaN", SameShape).Gives(kBooleans);
  pointwise("RegexFullMatch", SameShape).Gives(kBooleans);
  table.Add("Identity", Copies).Is(Role::kCopy).Is(kMoves);
  table.Add("Dropout", SameShape)
      .Gives(OfDropout)
      .Is(Role::kMayVanish)
      .Reads({"", "ratio", "training_mode"})
      .Default("is_test", 0)
      .Default("ratio", 0.5F);
  pointwise("Cast", Converts)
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

  pointwise("Add", Combines<fold::Sum>)
      .Is(Role::kAffine)
      .Is(kAdds)
      .Default("broadcast", 0);
  pointwise("Sub", Combines<fold::Difference>)
      .Is(Role::kAffine)
      .Is(kSubtracts)
      .Default("broadcast", 0);
  pointwise("Mul", Combines<fold::Product>)
      .Is(Role::kAffine)
      .Is(kMultiplies)
      .Default("broadcast", 0);
  pointwise("Div", Combines<fold::Quotient>)
      .Is(Role::kAffine)
      .Is(kDivides)
      .Reads({"", "divisor"})
      .Default("broadcast", 0);
  pointwise("Mod", Remains).Default("fmod", 0);
  pointwise("Pow", Combines<fold::Power>)
      .Reads({"", "exponent"})
      .Default("broadcast", 0);
  pointwise("Sum", Combines<fold::Sum>);
  pointwise("Max", Combines<fold::Greatest>).Is(kMoves);
  pointwise("Min", Combines<fold::Least>).Is(kMoves);
  table.AddEach({"BitShift", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "Mean",
                 "StringConcat"},
                Broadcasts, kPointwise);
  table.Add("GeGLU", Broadcasts).Default("approximate", "none");
  table.Add("SwiGLU", Broadcasts).Default("alpha", 1.0F);
  pointwise("PRelu", Broadcasts).Reads({"", "weight"});
  pointwise("And", Combines<fold::Least>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  pointwise("Or", Combines<fold::Greatest>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  pointwise("Xor", Combines<fold::IsUnequal>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  pointwise("Equal", Combines<fold::IsEqual>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  pointwise("Greater", Combines<fold::IsGreater>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  pointwise("GreaterOrEqual", Combines<fold::IsGreaterOrEqual>)
      .Gives(kBooleans);
  pointwise("Less", Combines<fold::IsLess>)
      .Gives(kBooleans)
      .Default("broadcast", 0);
  pointwise("LessOrEqual", Combines<fold::IsLessOrEqual>).Gives(kBooleans);
  pointwise("Where", Selects).Gives(Like<1>).Reads({"condition"});
}

void AddMicrosoftActivations(Table& table) {
  table.Add("BiasGelu", WithParameters).Means(BiasGelu);
  table.Add("Gelu", SameShape).Means(PlainGelu);
  table.Add("QuickGelu", SameShape).Means(QuickGelu).Default("alpha", 1.702F);
  table.Add("FastGelu", WithParameters).Means(FastGelu);
  table.Add("BiasAdd", WithParameters);
}

}  // namespace namekeep::dialects
