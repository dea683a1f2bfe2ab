#include "namekeep/converters/tflite/read/tensor_data.h"

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/read/sparse_data.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/schema/tensor_types.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/types.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

bool IsCompressed(const Layout& layout, Table tensor) {
  return layout.flavour == Flavour::kCircle &&
         tensor.Number<int8_t>(TensorTable::kCompression) != 0;
}

bool IsPacked(const Layout& layout, Table tensor) {
  return tensor.FieldAt(TensorTable::kSparsity) != 0 ||
         IsCompressed(layout, tensor);
}

bool HoldsStrings(const Layout& layout, Table tensor) {
  return ElementTypeOf(layout.flavour, tensor) == ElementType::kString;
}

absl::StatusOr<std::string_view> ReadExternal(const Layout& layout,
                                              Table buffer,
                                              const file::ModelOrigin& origin,
                                              std::string& storage) {
  if (const std::string_view packing =
          buffer.Bytes(ExternalBufferTable::kPacking);
      !packing.empty()) {
    return absl::FailedPreconditionError("the tensor's data is packed as " +
                                         Quote(packing));
  }
  const std::string_view path =
      layout.model()
          .List<Table>(ModelTable::kExternalGroups)[buffer.Number<uint32_t>(
              ExternalBufferTable::kGroup)]
          .Bytes(ExternalGroupTable::kPath);
  return origin.external_data->Read(
      origin.folder,
      {path, buffer.Number<uint64_t>(ExternalBufferTable::kOffset),
       buffer.Number<uint64_t>(ExternalBufferTable::kLength)},
      storage);
}

// The file has a count, then where each string starts and the last one ends.
absl::StatusOr<std::string> DecodeStrings(std::string_view bytes) {
  const auto damaged = [] {
    return absl::InvalidArgumentError(
        "the tensor's table of strings is damaged");
  };
  if (bytes.size() < kWord) return damaged();
  const uint64_t count = Load<uint32_t>(bytes, 0);
  if (count > 0 && (count + 2) * kWord > bytes.size()) return damaged();
  std::string strings;
  for (uint64_t i = 1; i <= count; ++i) {
    const Extent text = {Load<uint32_t>(bytes, i * kWord),
                         Load<uint32_t>(bytes, (i + 1) * kWord)};
    if (text.begin > text.end || text.end > bytes.size()) return damaged();
    AppendNumber(strings, text.size());
    strings += text.In(bytes);
  }
  return strings;
}

}  // namespace

std::string_view StoredBytes(const Layout& layout, Table tensor) {
  return layout.BufferBytes(tensor.Number<uint32_t>(TensorTable::kBuffer));
}

uint32_t ExternalIdOf(const Layout& layout, Table tensor) {
  return layout.flavour == Flavour::kTflite
             ? tensor.Number<uint32_t>(TensorTable::kExternalBuffer)
             : 0;
}

bool HasData(const Layout& layout, Table tensor) {
  return ExternalIdOf(layout, tensor) != 0 ||
         !StoredBytes(layout, tensor).empty();
}

std::optional<std::string_view> PlainData(const Layout& layout, Table tensor) {
  if (ExternalIdOf(layout, tensor) != 0 || IsPacked(layout, tensor) ||
      HoldsStrings(layout, tensor)) {
    return std::nullopt;
  }
  return StoredBytes(layout, tensor);
}

absl::StatusOr<std::string_view> DecodeData(const Layout& layout, Table tensor,
                                            const ExternalBuffers& external,
                                            const file::ModelOrigin& origin,
                                            std::string& storage) {
  if (tensor.FieldAt(TensorTable::kSparsity) != 0 &&
      !IsCompressed(layout, tensor) && ExternalIdOf(layout, tensor) == 0) {
    const int bits = ElementBits(ElementTypeOf(layout.flavour, tensor));
    NK_ASSIGN_OR_RETURN(storage, Densify(tensor, static_cast<size_t>(bits / 8),
                                         StoredBytes(layout, tensor)));
    return storage;
  }
  if (IsPacked(layout, tensor)) {
    return absl::Status(ExternalIdOf(layout, tensor) == 0
                            ? absl::StatusCode::kUnimplemented
                            : absl::StatusCode::kFailedPrecondition,
                        "the tensor's data is sparse or compressed");
  }
  std::string_view bytes = StoredBytes(layout, tensor);
  if (const uint32_t id = ExternalIdOf(layout, tensor); id != 0) {
    const auto found = external.find(id);
    if (found == external.end()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the model does not say where external buffer ", id, " is"));
    }
    NK_ASSIGN_OR_RETURN(
        bytes, ReadExternal(layout, Table(layout.file, found->second), origin,
                            storage));
  }
  if (!HoldsStrings(layout, tensor)) return bytes;
  NK_ASSIGN_OR_RETURN(storage, DecodeStrings(bytes));
  return storage;
}

}  // namespace namekeep::tflite_format
