#include "namekeep/converters/tflite/read/option_reader.h"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/range_checks.h"
#include "namekeep/converters/tflite/schema/schema.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

template <typename T>
T NumberAt(std::string_view file, uint64_t position, NumberType type) {
  if constexpr (std::is_same_v<T, double>) {
    return Load<float>(file, position);
  } else {
    return LoadInteger(file, position, type);
  }
}

template <typename T>
AttributeValue ReadNumbers(const FieldSpec& field, Table options, size_t slot) {
  const std::string_view file = options.file();
  if (field.shape == FieldShape::kNumber) {
    const uint32_t at = options.FieldAt(slot);
    return at == 0 ? static_cast<T>(field.fallback)
                   : NumberAt<T>(file, at, field.number);
  }
  const uint32_t list = options.Target(slot);
  std::vector<T> numbers(Load<uint32_t>(file, list));
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = NumberAt<T>(file, list + kWord + i * SizeOf(field.number),
                             field.number);
  }
  return numbers;
}

AttributeValue ReadField(const FieldSpec& field, Table options, size_t slot) {
  if (field.shape == FieldShape::kText) return options.Bytes(slot);
  if (field.shape == FieldShape::kBlob) {
    return OpaqueAttribute{options.Bytes(slot)};
  }
  return field.number == NumberType::kFloat
             ? ReadNumbers<double>(field, options, slot)
             : ReadNumbers<int64_t>(field, options, slot);
}

absl::Status CheckSubgraphs(const FieldSpec& field, const AttributeValue& value,
                            size_t count) {
  const auto* list = std::get_if<std::vector<int64_t>>(&value);
  for (const int64_t number :
       list != nullptr ? absl::MakeConstSpan(*list)
                       : absl::MakeConstSpan(&std::get<int64_t>(value), 1)) {
    NK_RETURN_IF_ERROR(CheckIndex(absl::StrCat("its ", field.name, " is"),
                                  number, "subgraph", count));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadOptions(Flavour flavour, Table operation, NodeId node,
                         Module& module) {
  for (const size_t union_slot :
       {OperatorTable::kOptions, OperatorTable::kMoreOptions}) {
    const TableSpec* spec = SchemaOf(flavour).operation->Member(
        union_slot, operation.Tag(union_slot));
    if (spec == nullptr || operation.FieldAt(union_slot) == 0) continue;
    const Table options = operation.Child(union_slot);
    for (size_t slot = 0; slot < spec->size(); ++slot) {
      const FieldSpec* field = spec->Known(slot);
      if (field == nullptr ||
          (field->is_offset() && options.FieldAt(slot) == 0)) {
        continue;
      }
      AttributeValue value = ReadField(*field, options, slot);
      if (field->numbers_subgraph) {
        NK_RETURN_IF_ERROR(
            CheckSubgraphs(*field, value, module.root_graphs().size()));
      }
      module.AppendAttribute(node, field->name, std::move(value));
    }
  }
  return absl::OkStatus();
}

}  // namespace namekeep::tflite_format
