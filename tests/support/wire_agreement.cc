#include "namekeep/tests/support/wire_agreement.h"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "google/protobuf/empty.pb.h"
#include "google/protobuf/unknown_field_set.h"
#include "gtest/gtest.h"
#include "namekeep/support/wire/field.h"

namespace namekeep {
namespace {

using google::protobuf::UnknownField;
using wire::Field;

bool ParseAll(std::string_view bytes, std::vector<Field>& fields) {
  for (; !bytes.empty(); bytes.remove_prefix(fields.back().whole.size())) {
    if (wire::ParseField(bytes, fields.emplace_back()) !=
        wire::ParseError::kNone) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool ExpectSameReadingAsLibprotobuf(const std::string& bytes) {
  SCOPED_TRACE(testing::PrintToString(bytes));
  google::protobuf::Empty message;
  std::vector<Field> fields;
  const bool accepted = message.ParseFromString(bytes);
  EXPECT_EQ(ParseAll(bytes, fields), accepted);
  if (!accepted || testing::Test::HasFailure()) return false;
  const auto& expected = message.unknown_fields();
  EXPECT_EQ(fields.size(), static_cast<size_t>(expected.field_count()));
  for (int i = 0; i < expected.field_count(); ++i) {
    const UnknownField& field = expected.field(i);
    const Field& ours = fields.at(i);
    EXPECT_EQ(wire::NumberOf(ours.tag), static_cast<uint32_t>(field.number()));
    EXPECT_TRUE(field.type() != UnknownField::TYPE_VARINT ||
                ours.varint == field.varint());
    EXPECT_TRUE(field.type() != UnknownField::TYPE_LENGTH_DELIMITED ||
                ours.payload == field.length_delimited());
  }
  return true;
}

}  // namespace namekeep
