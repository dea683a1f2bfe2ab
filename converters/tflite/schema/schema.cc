#include "namekeep/converters/tflite/schema/schema.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table_notation.h"

namespace namekeep::tflite_format {
namespace {

std::optional<NumberType> NumberTypeNamed(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, NumberType>, 8>
      kTypes = {{{"i8", NumberType::kInt8},
                 {"u8", NumberType::kUint8},
                 {"u16", NumberType::kUint16},
                 {"i32", NumberType::kInt32},
                 {"graph", NumberType::kInt32},
                 {"u32", NumberType::kUint32},
                 {"i64", NumberType::kInt64},
                 {"f32", NumberType::kFloat}}};
  for (const auto& [known, type] : kTypes) {
    if (known == name) return type;
  }
  return std::nullopt;
}

// Turns the notation of table_notation.h into specs, which it owns.
class SchemaBuilder {
 public:
  explicit SchemaBuilder(Flavour flavour) : flavour_(flavour) {
    schema_ = {Named("Model"), Named("Operator"), Named("Quantization")};
  }

  const Schema& schema() const { return schema_; }

 private:
  const TableSpec* Named(std::string_view name) {
    return Parse(TableNotation(flavour_, name));
  }

  const TableSpec* Parse(std::string_view notation) {
    const auto [entry, added] = tables_.try_emplace(notation);
    TableSpec& table = entry->second;
    if (!added) return &table;
    for (const std::string_view word :
         absl::StrSplit(notation, ' ', absl::SkipEmpty())) {
      const FieldSpec& field = table.fields.emplace_back(ParseField(word));
      if (field.shape == FieldShape::kName) {
        table.name_slot = table.fields.size() - 1;
      }
    }
    return &table;
  }

  FieldSpec ParseField(std::string_view word) {
    using Halves = std::pair<std::string_view, std::string_view>;
    const Halves named = absl::StrSplit(word, ':');
    const Halves typed = absl::StrSplit(named.second, '=');
    FieldSpec field;
    field.name = named.first;
    if (!absl::SimpleAtoi(typed.second, &field.fallback)) field.fallback = 0;
    if (!typed.first.empty()) ParseType(typed.first, field);
    return field;
  }

  void ParseType(std::string_view type, FieldSpec& field) {
    const bool is_list = absl::ConsumeSuffix(&type, "[]");
    const bool is_bulk = absl::ConsumeSuffix(&type, "*");
    if (const std::optional<NumberType> number = NumberTypeNamed(type)) {
      field.shape = is_list   ? FieldShape::kList
                    : is_bulk ? FieldShape::kBulk
                              : FieldShape::kNumber;
      field.number = *number;
      field.numbers_subgraph = type == "graph";
    } else if (type == "position") {
      field.shape = FieldShape::kPosition;
      field.number = NumberType::kInt64;
    } else if (type == "blob") {
      field.shape = FieldShape::kBlob;
    } else if (type == "text" || type == "name") {
      field.shape = type == "text" ? FieldShape::kText : FieldShape::kName;
    } else if (absl::ConsumePrefix(&type, "|")) {
      field.shape = FieldShape::kUnion;
      for (const auto& [tag, notation] : UnionNotation(flavour_, type)) {
        field.members.resize(std::max(field.members.size(), size_t{tag} + 1));
        field.members[tag] = Parse(notation);
      }
    } else {
      field.shape = is_list ? FieldShape::kTables : FieldShape::kTable;
      field.table = Named(type);
    }
  }

  Flavour flavour_;
  std::map<std::string_view, TableSpec> tables_;  // By notation.
  Schema schema_;
};

}  // namespace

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

const Schema& SchemaOf(Flavour flavour) {
  if (flavour == Flavour::kCircle) {
    static const absl::NoDestructor<SchemaBuilder> kCircle(Flavour::kCircle);
    return kCircle->schema();
  }
  static const absl::NoDestructor<SchemaBuilder> kTflite(Flavour::kTflite);
  return kTflite->schema();
}

}  // namespace namekeep::tflite_format
