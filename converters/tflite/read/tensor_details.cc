#include "namekeep/converters/tflite/read/tensor_details.h"

#include <cstddef>
#include <cstdint>
#include <string>

#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/schema.h"
#include "namekeep/converters/tflite/schema/tensor_types.h"

namespace namekeep::tflite_format {
namespace {

using Visit = absl::FunctionRef<void(std::string_view)>;

// An empty table or list says as little as an absent one. The schema bounds the
// depth.
void VisitField(const TableSpec& spec, Table table, size_t slot, Visit visit) {
  const FieldSpec* field = spec.Known(slot);
  if (field == nullptr || table.FieldAt(slot) == 0) return;
  const auto visit_table = [&](const TableSpec* inner, Table child) {
    for (size_t i = 0; inner != nullptr && i < inner->size(); ++i) {
      VisitField(*inner, child, i, visit);
    }
  };
  std::string_view bytes;
  if (field->shape == FieldShape::kTable) {
    visit_table(field->table, table.Child(slot));
  } else if (field->shape == FieldShape::kUnion) {
    visit_table(spec.Member(slot, table.Tag(slot)), table.Child(slot));
  } else if (field->shape == FieldShape::kTables) {
    for (const Table child : table.List<Table>(slot)) {
      visit_table(field->table, child);
    }
  } else if (field->is_offset()) {
    bytes = table.file().substr(
        table.Target(slot) + kWord,
        size_t{table.List<uint8_t>(slot).size()} * SizeOf(field->number));
  } else {
    bytes = table.file().substr(table.FieldAt(slot), SizeOf(field->number));
    if (bytes.find_first_not_of('\0') == std::string_view::npos) return;
  }
  if (bytes.empty()) return;
  visit(std::to_string(slot));
  visit(bytes);
}

}  // namespace

void ForEachTensorDetail(const Layout& layout, Table tensor, Visit visit) {
  const TableSpec& subgraph =
      *(*SchemaOf(layout.flavour).model)[ModelTable::kSubgraphs].table;
  const TableSpec& spec = *subgraph[SubgraphTable::kTensors].table;
  if (const auto given = QuantizationOf(tensor);
      given.has_value() && !given->is_known()) {
    VisitField(spec, tensor, TensorTable::kQuantization, visit);
  } else {
    for (const size_t slot :
         {QuantizationTable::kMin, QuantizationTable::kMax}) {
      VisitField(*spec[TensorTable::kQuantization].table,
                 tensor.Child(TensorTable::kQuantization), slot, visit);
    }
  }
  VisitField(spec, tensor, TensorTable::kSparsity, visit);
}

}  // namespace namekeep::tflite_format
