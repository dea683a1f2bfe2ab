#include "namekeep/converters/tflite/write/front_tables.h"

#include <algorithm>
#include <utility>

#include "namekeep/converters/tflite/schema/range_checks.h"
#include "namekeep/converters/tflite/write/table_copier.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

class FrontBuilder {
 public:
  FrontBuilder(const Layout& layout, const std::vector<bool>& needs_copy,
               absl::FunctionRef<uint64_t(size_t)> string_of)
      : layout_(layout),
        needs_copy_(needs_copy),
        string_of_(string_of),
        copier_(layout, /*copies_all=*/false),
        copied_(needs_copy.size()) {}

  absl::StatusOr<FrontTables> Build(uint64_t alignment) && {
    NK_ASSIGN_OR_RETURN(
        const Object root,
        Visit(*SchemaOf(layout_.flavour).model, layout_.model()));
    return FrontTables{copier_.Finish(root, alignment), std::move(copied_)};
  }

 private:
  using Object = TableCopier::Object;

  // Meets the sites in the reader's order.
  absl::StatusOr<Object> Visit(const TableSpec& spec, Table table) {
    const size_t site = next_site_++;
    TableCopier::Changes changes;
    for (size_t slot = 0; slot < spec.size(); ++slot) {
      const FieldSpec& field = spec[slot];
      if (field.shape != FieldShape::kTables ||
          !field.table->NameSlot().has_value()) {
        continue;
      }
      NK_ASSIGN_OR_RETURN(const Object list,
                          VisitList(field, table.List<Table>(slot)));
      if (list.is_new) changes.push_back({slot, list});
    }
    if (!changes.empty() || needs_copy_[site]) {
      copied_[site] = true;
      changes.push_back({*spec.NameSlot(), Object{false, string_of_(site)}});
    }
    return copier_.Keep(spec, table, std::move(changes));
  }

  absl::StatusOr<Object> VisitList(const FieldSpec& field,
                                   Items<Table> tables) {
    std::vector<Object> objects;
    objects.reserve(tables.size());
    bool has_new = false;
    for (const Table table : tables) {
      const absl::StatusOr<Object> object = Visit(*field.table, table);
      if (!object.ok()) return At(field.name, objects.size(), object.status());
      has_new |= objects.emplace_back(*object).is_new;
    }
    return has_new ? copier_.List(objects) : Object();
  }

  const Layout& layout_;
  const std::vector<bool>& needs_copy_;
  absl::FunctionRef<uint64_t(size_t)> string_of_;
  TableCopier copier_;
  std::vector<bool> copied_;
  size_t next_site_ = 0;
};

}  // namespace

absl::StatusOr<FrontTables> BuildFrontTables(
    const Layout& layout, const std::vector<bool>& needs_copy,
    absl::FunctionRef<uint64_t(size_t)> string_of, uint64_t alignment) {
  if (std::count(needs_copy.begin(), needs_copy.end(), true) == 0) {
    return FrontTables{"", needs_copy};
  }
  return FrontBuilder(layout, needs_copy, string_of).Build(alignment);
}

}  // namespace namekeep::tflite_format
