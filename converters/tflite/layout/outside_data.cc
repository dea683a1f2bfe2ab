#include "namekeep/converters/tflite/layout/outside_data.h"

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/layout/dispatch_options.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

absl::Status Note(OutsideData::Kind kind, uint64_t position, uint64_t size,
                  Extent mention, Layout& layout) {
  if (position < kFirstPosition) return absl::OkStatus();
  if (position > layout.file.size() || size > layout.file.size() - position) {
    return absl::InvalidArgumentError(
        absl::StrCat("its ", size, " bytes from byte ", position,
                     " lie past the end of the file, which has ",
                     layout.file.size(), " bytes and may be cut off"));
  }
  layout.outside.push_back({kind, {position, position + size}, mention});
  return absl::OkStatus();
}

absl::Status NoteFields(OutsideData::Kind kind, Table table,
                        size_t position_slot, size_t size_slot,
                        Layout& layout) {
  const uint64_t field = table.FieldAt(position_slot);
  return Note(kind, table.Number<uint64_t>(position_slot),
              table.Number<uint64_t>(size_slot),
              {field, field + sizeof(uint64_t)}, layout);
}

}  // namespace

absl::Status NoteBuffer(Table buffer, Layout& layout) {
  return NoteFields(OutsideData::kBuffer, buffer, BufferTable::kPosition,
                    BufferTable::kSize, layout);
}

absl::StatusOr<std::string_view> NoteCustomOptions(Table operation,
                                                   std::string_view kind,
                                                   Layout& layout) {
  const size_t noted = layout.outside.size();
  NK_RETURN_IF_ERROR(NoteFields(OutsideData::kOptions, operation,
                                OperatorTable::kLargeOptionsPosition,
                                OperatorTable::kLargeOptionsSize, layout));
  std::string_view options = operation.Bytes(OperatorTable::kCustomOptions);
  if (options.empty() && layout.outside.size() > noted) {
    options = layout.outside.back().extent.In(layout.file);
  }
  if (kind != kDispatchKind) return options;

  const std::optional<Bytecode> code = ReadBytecode(options);
  layout.has_unreadable_dispatch |= !code.has_value();
  if (code.has_value()) {
    NK_RETURN_IF_ERROR(Note(OutsideData::kBytecode, code->position, code->size,
                            layout.ExtentOf(options), layout));
  }
  return options;
}

}  // namespace namekeep::tflite_format
