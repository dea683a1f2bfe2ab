// Operators that make tensors: constants, shapes and random numbers.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"

namespace namekeep::dialects {
namespace {

ElementType DrawnAs(NodeFacts& op, size_t /*result*/) {
  return ElementIn(op, "dtype", op.In(0).element);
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

void CountsElements(NodeFacts& op) {
  op.Give({});
  if (!op.HasRank(0)) return;
  op.Generate([&](const Index& /*index*/) {
    return Element{op.ShapeOf(0).Product(), {}};
  });
}

}  // namespace

void AddOnnxSources(Table& table) {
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
}

}  // namespace namekeep::dialects
