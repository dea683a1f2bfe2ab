// The functions of ModelWriter for attributes, types and tensors.

#include <cmath>
#include <string>
#include <variant>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/write/model_writer.h"
#include "namekeep/dialects/onnx_elements.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/size_limits.h"

namespace namekeep::onnx_format {
namespace {

using A = AttributeProto;

// Splits the form that Module::TensorBytes gives a string tensor.
bool TakeString(std::string_view& bytes, std::string_view& text) {
  if (bytes.size() < sizeof(uint64_t)) return false;
  const uint64_t size = wire::LittleEndian(bytes.substr(0, sizeof(uint64_t)));
  if (size > bytes.size() - sizeof size) return false;
  text = bytes.substr(sizeof size, size);
  bytes.remove_prefix(sizeof size + size);
  return true;
}

// In floating point, which cannot overflow and is exact at any size that fits.
bool FillsShape(const Type& type, size_t bytes) {
  double bits = ElementBits(type.element);
  for (const Dim& dim : *type.shape) bits *= static_cast<double>(*dim.size);
  return std::ceil(bits / 8) == static_cast<double>(bytes);
}

}  // namespace

void ModelWriter::EmitAttribute(AttributeId attribute) {
  out_.Message(NodeProto::kAttribute, nullptr, [&] {
    out_.Bytes(A::kName, module_.attribute_name(attribute));
    out_.Varint(A::kType, static_cast<uint64_t>(EmitAttributeValue(
                              module_.attribute_value(attribute))));
  });
}

AttributeType ModelWriter::EmitAttributeValue(const AttributeValue& value) {
  if (const auto* number = std::get_if<double>(&value)) {
    out_.Float(A::kFloat, static_cast<float>(*number));
    return AttributeType::kFloat;
  }
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    out_.Varint(A::kInt, static_cast<uint64_t>(*integer));
    return AttributeType::kInt;
  }
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    out_.Bytes(A::kString, *text);
    return AttributeType::kString;
  }
  if (const auto* type = std::get_if<TypeId>(&value)) {
    EmitType(*type, A::kTypeValue);
    return AttributeType::kType;
  }
  if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
    for (const double each : *numbers) {
      out_.Float(A::kFloats, static_cast<float>(each));
    }
    return AttributeType::kFloats;
  }
  if (const auto* integers = std::get_if<std::vector<int64_t>>(&value)) {
    for (const int64_t each : *integers) {
      out_.Varint(A::kInts, static_cast<uint64_t>(each));
    }
    return AttributeType::kInts;
  }
  if (const auto* texts = std::get_if<std::vector<std::string_view>>(&value)) {
    for (const std::string_view each : *texts) out_.Bytes(A::kStrings, each);
    return AttributeType::kStrings;
  }
  if (const auto* types = std::get_if<std::vector<TypeId>>(&value)) {
    for (const TypeId each : *types) EmitType(each, A::kTypeValues);
    return AttributeType::kTypes;
  }
  if (const auto* tensor = std::get_if<TensorId>(&value)) {
    return EmitTensors({tensor, 1}, /*is_list=*/false);
  }
  // CheckWritable has refused the other alternatives.
  return EmitTensors(std::get<std::vector<TensorId>>(value), /*is_list=*/true);
}

AttributeType ModelWriter::EmitTensors(absl::Span<const TensorId> tensors,
                                       bool is_list) {
  const auto is_sparse = [&](TensorId id) {
    return module_.tensor(id).sparse_values.valid();
  };
  const bool sparse = !tensors.empty() && is_sparse(tensors.front());
  const uint32_t dense_tag = is_list ? A::kTensors : A::kTensor;
  const uint32_t sparse_tag = is_list ? A::kSparseTensors : A::kSparseTensor;
  for (const TensorId id : tensors) {
    if (is_sparse(id) != sparse) {
      Fail("an attribute cannot hold both dense and sparse tensors");
    }
    EmitTensor(id, OwnName(id), sparse ? sparse_tag : dense_tag, nullptr);
  }
  if (sparse) {
    return is_list ? AttributeType::kSparseTensors
                   : AttributeType::kSparseTensor;
  }
  return is_list ? AttributeType::kTensors : AttributeType::kTensor;
}

void ModelWriter::EmitType(TypeId id, uint32_t tag, int depth) {
  if (depth > kMaxNesting) {
    return Fail(absl::StrCat("types are nested deeper than the limit of ",
                             kMaxNesting));
  }
  out_.Message(tag, nullptr, [&] {
    if (!id.valid()) return;
    const Type& type = module_.type_info(id);
    switch (type.kind) {
      case TypeKind::kTensor:
      case TypeKind::kSparseTensor:
        out_.Message(type.kind == TypeKind::kTensor ? TypeProto::kTensor
                                                    : TypeProto::kSparseTensor,
                     nullptr, [&] {
                       out_.Varint(TensorTypeProto::kElementType,
                                   dialects::OnnxCodeOf(type.element));
                       if (type.shape.has_value()) EmitShape(*type.shape);
                     });
        break;
      case TypeKind::kSequence:
      case TypeKind::kOptional:
        out_.Message(type.kind == TypeKind::kSequence ? TypeProto::kSequence
                                                      : TypeProto::kOptional,
                     nullptr, [&] {
                       EmitType(type.inner, ContainerTypeProto::kElement,
                                depth + 1);
                     });
        break;
      case TypeKind::kMap:
        out_.Message(TypeProto::kMap, nullptr, [&] {
          out_.Varint(MapTypeProto::kKeyType,
                      dialects::OnnxCodeOf(type.element));
          EmitType(type.inner, MapTypeProto::kValue, depth + 1);
        });
        break;
      case TypeKind::kOpaque:
        Fail("an opaque type cannot be given to a value, only kept");
        break;
    }
  });
}

void ModelWriter::EmitShape(const std::vector<Dim>& shape) {
  out_.Message(TensorTypeProto::kShape, nullptr, [&] {
    for (const Dim& dim : shape) {
      out_.Message(ShapeProto::kDim, nullptr, [&] { EmitDim(dim); });
    }
  });
}

void ModelWriter::EmitDim(const Dim& dim) {
  if (dim.size.has_value()) {
    out_.Varint(DimProto::kValue, static_cast<uint64_t>(*dim.size));
  } else if (dim.symbol.valid()) {
    out_.Bytes(DimProto::kParam, module_.name(dim.symbol));
  }
}

// Where only dimensions differ from the file's type at `place`, all else of
// that stays, such as denotations. Returns false otherwise.
bool ModelWriter::EmitWithNewDims(TypeId id, TypeId as_read,
                                  const Field* place) {
  if (place == nullptr || !as_read.valid()) return false;
  const Type& type = module_.type_info(id);
  const Type& old = module_.type_info(as_read);
  const Field tensor = wire::LastField({place->payload}, TypeProto::kTensor);
  const Field shape =
      wire::LastField({tensor.payload}, TensorTypeProto::kShape);
  if (type.kind != TypeKind::kTensor || old.kind != type.kind ||
      old.element != type.element || !type.shape.has_value() ||
      shape.tag == 0 ||
      wire::LastField({tensor.payload}, TensorTypeProto::kElementType).tag ==
          0 ||
      wire::PartsOf({shape.payload}, ShapeProto::kDim).size() !=
          type.shape->size()) {
    return false;
  }
  // Emits `field`, with `count` items in place of those of `tag` inside it.
  const auto edit = [&](const Field& field, uint32_t tag, size_t count,
                        FieldPlan::EmitItem emit) {
    out_.Message(field.tag, &field, [&] {
      Rewrite({{&field.payload, 1}}, {FieldPlan::List(tag, count, emit)});
    });
  };
  const auto emit_dim = [&](size_t i, const Field* dim) {
    out_.Message(ShapeProto::kDim, dim, [&] {
      EmitDim((*type.shape)[i]);
      for (const Field& field : wire::Fields(dim->payload)) {
        if (field.tag != DimProto::kValue && field.tag != DimProto::kParam) {
          Keep(field);
        }
      }
    });
  };
  edit(*place, TypeProto::kTensor, 1, [&](size_t, const Field*) {
    edit(tensor, TensorTypeProto::kShape, 1, [&](size_t, const Field*) {
      edit(shape, ShapeProto::kDim, type.shape->size(), emit_dim);
    });
  });
  return true;
}

void ModelWriter::EmitDataPlace(const DataPlace& place) {
  for (const auto& entry : {std::pair("location", place.location),
                            std::pair("offset", absl::StrCat(place.offset)),
                            std::pair("length", absl::StrCat(place.length))}) {
    out_.Message(TensorProto::kExternalData, nullptr, [&] {
      out_.Bytes(EntryProto::kKey, entry.first);
      out_.Bytes(EntryProto::kValue, entry.second);
    });
  }
}

// A sparse tensor goes by the name of its values.
std::string_view ModelWriter::OwnName(TensorId id) const {
  const TensorId values = module_.tensor(id).sparse_values;
  return module_.name(values.valid() ? values : id);
}

void ModelWriter::EmitTensor(TensorId id, std::string_view name, uint32_t tag,
                             const Field* place, Part part) {
  const bool is_new = !source_.tensors.contains(id);
  const Message source =
      is_new ? Message() : Message{source_.tensors[id], part};
  if (edits_.sheds_external_data) kept_tensors_.push_back(id);
  out_.Message(tag, place, [&] {
    if (module_.tensor(id).sparse_values.valid()) {
      EmitSparseFields(id, name, source);
      if (is_new) EmitSizes(id, SparseTensorProto::kDims);
    } else if (is_new) {
      EmitNewDenseTensor(id, name);
    } else {
      const auto moved = moved_.find(id);
      Rewrite(source, {FieldPlan::Text(TensorProto::kName, name),
                       FieldPlan::ListIf(moved != moved_.end(),
                                         TensorProto::kExternalData, 1,
                                         [&](size_t, const Field*) {
                                           EmitDataPlace(moved->second);
                                         })});
    }
  });
}

void ModelWriter::EmitSparseFields(TensorId id, std::string_view name,
                                   Message source) {
  using S = SparseTensorProto;
  const TensorId values = module_.tensor(id).sparse_values;
  const TensorId indices = module_.tensor(id).sparse_indices;
  const auto count_parts = [&](TensorId inner) -> size_t {
    if (!source_.tensors.contains(inner)) return inner.valid() ? 1 : 0;
    const size_t count = source_.tensors[inner].size();
    return count == 0 || count > kMostPartsKeptApart ? 1 : count;
  };
  const auto emit_values = [&](size_t i, const Field* place) {
    EmitTensor(values, name, S::kValues, place,
               count_parts(values) > 1 ? Part(i) : std::nullopt);
  };
  const auto emit_indices = [&](size_t i, const Field* place) {
    EmitTensor(indices, module_.name(indices), S::kIndices, place,
               count_parts(indices) > 1 ? Part(i) : std::nullopt);
  };
  // Values that the file left out stay out, unless they must carry a name.
  const bool left_out = source_.tensors.contains(id) && name.empty() &&
                        source_.tensors[values].empty();
  Rewrite(source,
          {FieldPlan::List(S::kValues, left_out ? 0 : count_parts(values),
                           emit_values),
           FieldPlan::List(S::kIndices, count_parts(indices), emit_indices)});
}

void ModelWriter::EmitSizes(TensorId id, uint32_t tag) {
  const TypeId type = module_.tensor(id).type;
  if (!type.valid()) return Fail("a tensor needs a type");
  const auto& shape = module_.type_info(type).shape;
  if (!shape.has_value()) return Fail("a tensor needs a shape");
  for (const Dim& dim : *shape) {
    if (!dim.size.has_value()) return Fail("a tensor needs a fixed shape");
    out_.Varint(tag, static_cast<uint64_t>(*dim.size));
  }
}

void ModelWriter::EmitNewDenseTensor(TensorId id, std::string_view name) {
  EmitSizes(id, TensorProto::kDims);
  if (!status_.ok()) return;
  std::string storage;
  const absl::StatusOr<std::string_view> bytes =
      module_.TensorBytes(id, storage);
  if (!bytes.ok()) {
    return Fail(
        absl::StrCat("tensor ", Quote(name), ": ", bytes.status().message()));
  }

  const Type& type = module_.type_info(module_.tensor(id).type);
  const ElementType element = type.element;
  if (element != ElementType::kString && !FillsShape(type, bytes->size())) {
    return Fail(absl::StrCat("tensor ", Quote(name), " has ", bytes->size(),
                             " bytes, which do not fit its type and shape"));
  }
  out_.Varint(TensorProto::kDataType, dialects::OnnxCodeOf(element));
  if (element == ElementType::kString) {
    std::string_view rest = *bytes;
    for (std::string_view text; TakeString(rest, text);) {
      out_.Bytes(TensorProto::kStringData, text);
    }
    if (!rest.empty()) {
      Fail(
          absl::StrCat("tensor ", Quote(name), " does not hold whole strings"));
    }
  }
  if (!name.empty()) out_.Bytes(TensorProto::kName, name);
  if (const auto moved = moved_.find(id); moved != moved_.end()) {
    EmitDataPlace(moved->second);
    out_.Varint(TensorProto::kDataLocation, kExternalLocation);
  } else if (element != ElementType::kString) {
    out_.Bytes(TensorProto::kRawData, *bytes);
  }
}

}  // namespace namekeep::onnx_format
