#include "namekeep/converters/onnx/read/tensor_data.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/external_data.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/dialects/onnx_elements.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/encode.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {
namespace {

// How many bytes of raw data one number of a tensor's integer lists stands for.
size_t BytesPerListedInteger(ElementType type) {
  // Narrow elements are listed already packed, a byte at a time.
  const int bits = ElementBits(type);
  return bits == 0 ? sizeof(uint64_t)
                   : static_cast<size_t>(std::clamp(bits / 8, 1, 8));
}

using wire::AppendLittleEndian;
using wire::Packed;

// 0 where that cannot be told.
uint64_t BytesNeededBy(absl::Span<const std::string_view> tensor) {
  auto bits = static_cast<uint64_t>(ElementBits(dialects::OnnxElementType(
      wire::LastField(tensor, TensorProto::kDataType).varint)));
  for (const wire::Field& field : wire::Fields(tensor)) {
    if (field.tag != TensorProto::kDims &&
        field.tag != Packed(TensorProto::kDims)) {
      continue;
    }
    wire::ForEachVarint(field, [&](uint64_t size) {
      bits = size != 0 && bits <= UINT64_MAX / size ? bits * size : 0;
    });
  }
  return bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

void ReadLists(absl::Span<const std::string_view> tensor,
               std::string& storage) {
  const size_t width = BytesPerListedInteger(dialects::OnnxElementType(
      wire::LastField(tensor, TensorProto::kDataType).varint));
  for (const wire::Field& field : wire::Fields(tensor)) {
    switch (field.tag) {
      case TensorProto::kFloatData:
      case Packed(TensorProto::kFloatData):
      case TensorProto::kDoubleData:
      case Packed(TensorProto::kDoubleData):
        storage += field.payload;
        break;
      case TensorProto::kInt32Data:
      case Packed(TensorProto::kInt32Data):
      case TensorProto::kInt64Data:
      case Packed(TensorProto::kInt64Data):
      case TensorProto::kUint64Data:
      case Packed(TensorProto::kUint64Data):
        wire::ForEachVarint(field, [&](uint64_t value) {
          AppendLittleEndian(storage, value, width);
        });
        break;
      case TensorProto::kStringData:
        AppendLittleEndian(storage, field.payload.size(), sizeof(uint64_t));
        storage += field.payload;
        break;
      default:
        break;
    }
  }
}

}  // namespace

std::optional<ExternalData> FindExternalData(
    absl::Span<const std::string_view> tensor) {
  ExternalData data;
  bool is_external = false;
  for (const wire::Field& field : wire::Fields(tensor)) {
    // Protobuf sets aside a value that the enum does not have.
    if (const auto location = static_cast<uint32_t>(field.varint);
        field.tag == TensorProto::kDataLocation &&
        location <= kExternalLocation) {
      is_external = location == kExternalLocation;
    }
    if (field.tag != TensorProto::kExternalData) continue;
    const std::string_view key =
        wire::LastField({field.payload}, EntryProto::kKey).payload;
    const std::string_view value =
        wire::LastField({field.payload}, EntryProto::kValue).payload;
    if (key == "location") data.location = value;
    if (key == "offset") data.offset = value;
    if (key == "length") data.length = value;
  }
  return is_external ? std::optional(data) : std::nullopt;
}

absl::StatusOr<file::ExternalRange> RangeOf(
    const ExternalData& data, absl::Span<const std::string_view> tensor) {
  const auto fail = [&](std::string_view what, std::string_view text) {
    return absl::OutOfRangeError(absl::StrCat("external data file ",
                                              Quote(data.location), " has no ",
                                              what, " ", Quote(text)));
  };
  file::ExternalRange range;
  range.location = data.location;
  range.least_length = BytesNeededBy(tensor);
  if (!data.offset.empty() && !absl::SimpleAtoi(data.offset, &range.offset)) {
    return fail("offset", data.offset);
  }
  if (!data.length.empty() &&
      !absl::SimpleAtoi(data.length, &range.length.emplace())) {
    return fail("length", data.length);
  }
  return range;
}

absl::StatusOr<std::string_view> DecodeTensorData(
    absl::Span<const std::string_view> tensor, const file::ModelOrigin& origin,
    std::string& storage) {
  storage.clear();
  if (const std::optional<ExternalData> external = FindExternalData(tensor)) {
    NK_ASSIGN_OR_RETURN(const file::ExternalRange range,
                        RangeOf(*external, tensor));
    return origin.external_data->Read(origin.folder, range, storage);
  }
  ReadLists(tensor, storage);
  return storage;
}

}  // namespace namekeep::onnx_format
