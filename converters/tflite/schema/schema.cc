#include "namekeep/converters/tflite/schema/schema.h"

#include "namekeep/converters/tflite/schema/extent.h"

namespace namekeep::tflite_format {

uint32_t SizeOf(NumberType type) {
  if (type == NumberType::kInt8 || type == NumberType::kUint8) return 1;
  if (type == NumberType::kUint16) return 2;
  return type == NumberType::kInt64 ? 8 : 4;
}

int64_t LoadInteger(std::string_view file, uint64_t position, NumberType type) {
  switch (type) {
    case NumberType::kInt8:
      return Load<int8_t>(file, position);
    case NumberType::kUint8:
      return Load<uint8_t>(file, position);
    case NumberType::kUint16:
      return Load<uint16_t>(file, position);
    case NumberType::kInt32:
      return Load<int32_t>(file, position);
    case NumberType::kInt64:
      return Load<int64_t>(file, position);
    case NumberType::kUint32:
    case NumberType::kFloat:
      break;
  }
  return Load<uint32_t>(file, position);
}

const TableSpec* TableSpec::Member(size_t slot, uint8_t tag) const {
  const TableSpec& member = (*fields[slot].members)[tag];
  return member.fields.data() != nullptr ? &member : nullptr;
}

std::optional<size_t> TableSpec::NameSlot() const {
  for (size_t slot = size(); slot-- > 0;) {
    if ((*this)[slot].shape == FieldShape::kName) return slot;
  }
  return std::nullopt;
}

}  // namespace namekeep::tflite_format
