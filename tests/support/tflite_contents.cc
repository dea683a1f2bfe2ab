#include "namekeep/tests/support/tflite_contents.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/schema/schema.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/testing/status_matchers.h"

namespace namekeep {
namespace {

using tflite_format::Extent;
using tflite_format::FieldShape;
using tflite_format::kWord;
using tflite_format::Layout;
using tflite_format::OutsideData;
using tflite_format::Table;
using tflite_format::TableSpec;

class Printer {
 public:
  explicit Printer(const Layout& layout) : layout_(layout) {}

  std::string Run() && {
    Print(*tflite_format::SchemaOf(layout_.flavour).model, layout_.model());
    for (const OutsideData& data : layout_.outside) {
      absl::StrAppend(&text_, " outside ",
                      data.extent.empty() ? 0 : data.extent.begin % 16, ":");
      PrintBytes(data.extent);
    }
    return std::move(text_);
  }

 private:
  // The options that hold a position change with it.
  void PrintBytes(Extent bytes) {
    const auto is_mention = [&](const OutsideData& data) {
      return data.mention == bytes;
    };
    if (std::none_of(layout_.outside.begin(), layout_.outside.end(),
                     is_mention)) {
      text_ += absl::CEscape(bytes.In(layout_.file));
    }
  }

  void Print(const TableSpec& spec, Table table) {
    text_ += "{";
    for (size_t slot = 0; slot < table.slot_count(); ++slot) {
      if (table.FieldAt(slot) == 0 || slot == spec.NameSlot()) continue;
      absl::StrAppend(&text_, " ", slot, ":");
      if (spec.Known(slot) != nullptr) PrintField(spec, table, slot);
    }
    text_ += "}";
  }

  void PrintField(const TableSpec& spec, Table table, size_t slot) {
    const tflite_format::FieldSpec& field = spec.fields[slot];
    const uint64_t size = tflite_format::SizeOf(field.number);
    if (field.shape == FieldShape::kNumber) {
      PrintBytes({table.FieldAt(slot), table.FieldAt(slot) + size});
    } else if (field.shape == FieldShape::kTables) {
      for (const Table item : table.List<Table>(slot)) {
        Print(*field.table, item);
      }
    } else if (field.shape == FieldShape::kTable ||
               field.shape == FieldShape::kUnion) {
      const TableSpec* inner = field.table != nullptr
                                   ? field.table
                                   : spec.Member(slot, table.Tag(slot));
      if (inner != nullptr) Print(*inner, table.Child(slot));
    } else if (field.is_offset()) {
      const uint64_t first = table.Target(slot) + kWord;
      absl::StrAppend(&text_, "@", first % 64, ":");
      PrintBytes({first, first + size * table.List<uint8_t>(slot).size()});
    }
  }

  const Layout& layout_;
  std::string text_;
};

}  // namespace

std::string ContentsButNames(std::string_view model) {
  const Module module = ValueOrDie(ReadTfliteView(model));
  return Printer(tflite_format::TfliteSource::Of(module)->layout).Run();
}

std::vector<std::string> NamesOf(const Module& module, HolderKind kind) {
  std::vector<std::string> names;
  internal::ForEachHolder(module, kind, [&](Holder holder, GraphId /*graph*/) {
    names.emplace_back(module.names().text(internal::NameOf(module, holder)));
  });
  return names;
}

}  // namespace namekeep
