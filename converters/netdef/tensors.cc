#include "namekeep/converters/netdef/tensors.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/netdef/fields.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/encode.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::netdef_format {
namespace {

struct Storage {
  uint64_t data_type;
  ElementType element;
  uint32_t tag;
  bool is_signed = false;
};

constexpr std::array<Storage, 11> kStorages = {{
    {1, ElementType::kFloat32, TensorProto::kFloats},  // The default.
    {2, ElementType::kInt32, TensorProto::kInt32s, true},
    {4, ElementType::kString, TensorProto::kStrings},
    {5, ElementType::kBool, TensorProto::kInt32s},
    {6, ElementType::kUint8, TensorProto::kInt32s},
    {7, ElementType::kInt8, TensorProto::kInt32s, true},
    {8, ElementType::kUint16, TensorProto::kInt32s},
    {9, ElementType::kInt16, TensorProto::kInt32s, true},
    {10, ElementType::kInt64, TensorProto::kInt64s, true},
    {12, ElementType::kFloat16, TensorProto::kInt32s},
    {13, ElementType::kFloat64, TensorProto::kDoubles},
}};

constexpr size_t kLengthBytes = 8;

template <typename Fits>
const Storage* FindStorage(const Fits& fits) {
  const auto found = std::find_if(kStorages.begin(), kStorages.end(), fits);
  return found == kStorages.end() ? nullptr : &*found;
}

size_t WidthOf(const Storage& storage) {
  return static_cast<size_t>(ElementBits(storage.element)) / 8;
}

uint64_t Widen(std::string_view bytes, bool is_signed) {
  const uint64_t sign = uint64_t{1} << (8 * bytes.size() - 1);
  const uint64_t number = wire::LittleEndian(bytes);
  return is_signed ? (number ^ sign) - sign : number;
}

// Returns whether the field's numbers fit the element.
bool AppendData(const wire::Field& field, const Storage& storage,
                std::string& bytes) {
  bool fits = true;
  if (wire::TypeOf(storage.tag) != wire::kVarint) {
    if (storage.tag == TensorProto::kStrings) {
      wire::AppendLittleEndian(bytes, field.payload.size(), kLengthBytes);
    }
    bytes += field.payload;
    return fits;
  }
  wire::ForEachVarint(field, [&](uint64_t number) {
    const size_t start = bytes.size();
    wire::AppendLittleEndian(bytes, number, WidthOf(storage));
    fits &= Widen(std::string_view(bytes).substr(start), storage.is_signed) ==
            number;
  });
  return fits;
}

// Returns whether the bytes are whole elements.
bool EmitData(wire::Emitter& out, const Storage& storage,
              std::string_view bytes) {
  if (storage.tag == TensorProto::kStrings) {
    while (bytes.size() >= kLengthBytes) {
      const uint64_t size = wire::LittleEndian(bytes.substr(0, kLengthBytes));
      if (size > bytes.size() - kLengthBytes) break;
      out.Bytes(storage.tag, bytes.substr(kLengthBytes, size));
      bytes.remove_prefix(kLengthBytes + size);
    }
    return bytes.empty();
  }
  const size_t width = WidthOf(storage);
  if (bytes.size() % width != 0) return false;
  std::string numbers;
  if (wire::TypeOf(storage.tag) == wire::kVarint) {
    for (size_t at = 0; at < bytes.size(); at += width) {
      wire::AppendVarint(numbers,
                         Widen(bytes.substr(at, width), storage.is_signed));
    }
    bytes = numbers;
  }
  if (!bytes.empty()) out.Bytes(wire::Packed(storage.tag), bytes);
  return true;
}

}  // namespace

std::optional<DecodedTensor> DecodeTensor(std::string_view message) {
  const wire::Field data_type = wire::LastField({message}, TensorProto::kType);
  const Storage* storage = FindStorage([&](const Storage& each) {
    return data_type.tag == 0 || each.data_type == data_type.varint;
  });
  if (storage == nullptr) return std::nullopt;
  DecodedTensor tensor;
  std::vector<int64_t> sizes;
  for (const wire::Field& field : wire::Fields(message)) {
    if (field.tag == TensorProto::kDims ||
        field.tag == wire::Packed(TensorProto::kDims)) {
      wire::ForEachVarint(field, [&](uint64_t size) {
        sizes.push_back(static_cast<int64_t>(size));
      });
    } else if (field.tag == TensorProto::kName) {
      tensor.name = field.payload;
    } else if (field.tag == storage->tag ||
               field.tag == wire::Packed(storage->tag)) {
      if (!AppendData(field, *storage, tensor.bytes)) return std::nullopt;
    } else if (field.tag != TensorProto::kType) {
      return std::nullopt;
    }
  }
  tensor.type = Type::Dense(storage->element, sizes);
  return tensor;
}

absl::StatusOr<std::string> EncodeTensor(const Module& module, TensorId id) {
  std::string decoded;
  NK_ASSIGN_OR_RETURN(const std::string_view bytes,
                      module.TensorBytes(id, decoded));
  const TypeId type_id = module.tensor(id).type;
  const Type type = type_id.valid() ? module.type_info(type_id) : Type();
  const Storage* storage = FindStorage(
      [&](const Storage& each) { return each.element == type.element; });
  const auto is_fixed = [](const Dim& dim) { return dim.size.has_value(); };
  if (storage == nullptr || type.kind != TypeKind::kTensor ||
      !type.shape.has_value() ||
      !std::all_of(type.shape->begin(), type.shape->end(), is_fixed)) {
    return absl::FailedPreconditionError(
        absl::StrCat("NetDef has no tensors of the type ",
                     TypeText(module, type_id), ShapeText(module, type_id)));
  }
  bool is_whole = true;
  absl::StatusOr<std::string> message = wire::Encode([&](wire::Emitter& out) {
    for (const Dim& dim : *type.shape) {
      out.Varint(TensorProto::kDims, static_cast<uint64_t>(*dim.size));
    }
    out.Varint(TensorProto::kType, storage->data_type);
    const bool name_is_first = storage->tag > TensorProto::kName;
    if (!name_is_first) is_whole = EmitData(out, *storage, bytes);
    if (module.name_id(id).valid()) {
      out.Bytes(TensorProto::kName, module.name(id));
    }
    if (name_is_first) is_whole = EmitData(out, *storage, bytes);
  });
  if (!is_whole) {
    return absl::FailedPreconditionError(
        "its data ends in the middle of an element");
  }
  return message;
}

}  // namespace namekeep::netdef_format
