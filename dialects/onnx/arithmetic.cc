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
}

void AddMicrosoftActivations(Table& table) {
  table.Add("BiasGelu", WithParameters).Means(BiasGelu);
  table.Add("Gelu", SameShape).Means(PlainGelu);
  table.Add("QuickGelu", SameShape).Means(QuickGelu).Default("alpha", 1.702F);
  table.AddEach({"BiasAdd", "FastGelu"}, WithParameters);
}

}  // namespace namekeep::dialects
