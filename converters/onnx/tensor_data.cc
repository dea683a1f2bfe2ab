#include "namekeep/converters/onnx/tensor_data.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/input_file.h"
#include "namekeep/converters/file/side_files.h"
#include "namekeep/converters/onnx/element_types.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/wire/encode.h"
#include "namekeep/converters/wire/field.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/status_macros.h"

namespace namekeep::onnx_format {
namespace {

using wire::AppendLittleEndian;
using wire::Packed;

absl::Status ReadExternal(const ExternalData& data,
                          const std::filesystem::path& folder,
                          std::string& storage) {
  const auto fail = [&](std::string_view why) {
    return absl::FailedPreconditionError(
        absl::StrCat("external data file ", Quote(data.location), " ", why));
  };
  NK_ASSIGN_OR_RETURN(const std::unique_ptr<file::InputFile> input,
                      file::OpenSideFile(folder, data.location));

  const std::string_view bytes = input->bytes();
  size_t offset = 0;
  if ((!data.offset.empty() && !absl::SimpleAtoi(data.offset, &offset)) ||
      offset > bytes.size()) {
    return fail(absl::StrCat("has no offset ", Quote(data.offset)));
  }
  size_t length = bytes.size() - offset;
  if ((!data.length.empty() && !absl::SimpleAtoi(data.length, &length)) ||
      length > bytes.size() - offset) {
    return fail(absl::StrCat("has no ", Quote(data.length), " bytes at offset ",
                             offset));
  }
  storage = bytes.substr(offset, length);
  return absl::OkStatus();
}

void ReadLists(absl::Span<const std::string_view> tensor,
               std::string& storage) {
  const size_t width = BytesPerListedInteger(
      ElementTypeOf(wire::LastField(tensor, TensorProto::kDataType).varint));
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

absl::StatusOr<std::string_view> DecodeTensorData(
    absl::Span<const std::string_view> tensor,
    const std::filesystem::path& folder, std::string& storage) {
  storage.clear();
  if (const std::optional<ExternalData> external = FindExternalData(tensor)) {
    NK_RETURN_IF_ERROR(ReadExternal(*external, folder, storage));
  } else {
    ReadLists(tensor, storage);
  }
  return storage;
}

}  // namespace namekeep::onnx_format
