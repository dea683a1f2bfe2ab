#include "namekeep/converters/tflite/schema/validator.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "flatbuffers/flatbuffers.h"
#include "namekeep/converters/file/sharing_limit.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/schema.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/ir/size_limits.h"

namespace namekeep::tflite_format {
namespace {

// As file::SharingLimit bounds bytes.
constexpr uint64_t kFreeTables = uint64_t{1} << 20;

flatbuffers::Verifier::Options OptionsFor(std::string_view buffer) {
  flatbuffers::Verifier::Options options;
  options.max_tables =
      static_cast<flatbuffers::uoffset_t>(kFreeTables + buffer.size() / kWord);
  return options;
}

class Validator {
 public:
  Validator(std::string_view file, absl::FunctionRef<void(Part, Extent)> visit)
      : file_(file.substr(0, kMaxFlatBufferBytes)),
        start_(reinterpret_cast<const uint8_t*>(file_.data())),
        verifier_(start_, file_.size(), OptionsFor(file_)),
        visit_(visit),
        tables_left_(OptionsFor(file_).max_tables),
        sharing_(file_.size()) {}

  absl::StatusOr<Survey> Run(const TableSpec& model) {
    Note(Part::kStructure,
         {0, kIdentifierAt + flatbuffers::kFileIdentifierLength});
    if (CheckOffset(0) && CheckTable(model, Table::Root(file_))) return survey_;
    return absl::Status(code_, absl::StrCat("model", path_, " ", why_));
  }

 private:
  void Note(Part part, Extent extent) {
    survey_.end = std::max(survey_.end, extent.end);
    if (part != Part::kName) {
      survey_.end_without_names =
          std::max(survey_.end_without_names, extent.end);
    }
    visit_(part, extent);
  }

  bool Damaged(std::string_view what, uint64_t position) {
    why_ = absl::StrCat("is damaged or cut off: ", what, " (at byte ", position,
                        " of ", file_.size(), ")");
    return false;
  }

  bool OverLimit(std::string why) {
    code_ = absl::StatusCode::kResourceExhausted;
    why_ = std::move(why);
    return false;
  }

  bool Unfolds() {
    return OverLimit(
        "passes the limit on sharing: the file's tables, vectors and strings "
        "unfold "
        "into many times its size");
  }

  bool Spend(uint64_t bytes) { return sharing_.Spend(bytes) || Unfolds(); }
  bool SpendIfLong(uint64_t bytes) {
    return sharing_.SpendIfLong(bytes) || Unfolds();
  }

  bool CheckOffset(uint32_t position) {
    return verifier_.VerifyOffset<flatbuffers::uoffset_t>(position) != 0 ||
           Damaged("its offset leads out of the file", position);
  }

  bool CheckTable(const TableSpec& spec, Table table) {
    if (tables_left_-- == 0) return Unfolds();
    if (!table.raw().VerifyTableStart(verifier_)) {
      return Damaged("the table has no sound vtable", table.position());
    }
    Note(Part::kStructure, {table.position(), table.position() + kWord});
    const Extent vtable = table.vtable();
    if (!SpendIfLong(vtable.size())) return false;
    // An empty vtable still has its size.
    Note(Part::kStructure,
         {vtable.begin, std::max(vtable.end, vtable.begin + 2)});
    for (size_t slot = 0, count = table.slot_count(); slot < count; ++slot) {
      if (table.FieldAt(slot) == 0) continue;
      if (spec.Known(slot) == nullptr) {
        survey_.has_unknown = true;
      } else if (!CheckField(spec, table, slot)) {
        path_.insert(0, absl::StrCat(".", spec[slot].name));
        return false;
      }
    }
    return verifier_.EndTable();
  }

  bool CheckField(const TableSpec& spec, Table table, size_t slot) {
    const FieldSpec& field = spec[slot];
    const uint32_t at = table.FieldAt(slot);
    const uint32_t size = field.is_offset() ? kWord : SizeOf(field.number);
    if (!verifier_.VerifyAlignment(at, size) || !verifier_.Verify(at, size)) {
      return Damaged("the field is misaligned or outside the file", at);
    }
    Note(field.shape == FieldShape::kName       ? Part::kNameField
         : field.shape == FieldShape::kPosition ? Part::kPosition
                                                : Part::kStructure,
         {at, at + size});
    if (!field.is_offset()) return true;
    if (!CheckOffset(at)) return false;

    const uint32_t target = Follow(file_, at);
    switch (field.shape) {
      case FieldShape::kText:
        return CheckString(Part::kText, target);
      case FieldShape::kName:
        return CheckString(Part::kName, target);
      case FieldShape::kTable:
        return CheckTable(*field.table, table.Child(slot));
      case FieldShape::kTables:
        return CheckTables(*field.table, target);
      case FieldShape::kUnion: {
        const TableSpec* member = spec.Member(slot, table.Tag(slot));
        survey_.has_unknown |= member == nullptr;
        return member == nullptr || CheckTable(*member, table.Child(slot));
      }
      default:
        return CheckVector(field.shape, SizeOf(field.number), target);
    }
  }

  bool CheckString(Part part, uint32_t position) {
    if (!verifier_.VerifyString(
            reinterpret_cast<const flatbuffers::String*>(start_ + position))) {
      return Damaged("the string does not end where its length says", position);
    }
    const size_t size = StringAt(file_, position).size();
    if (part == Part::kName && size > kMaxNameBytes) {
      return OverLimit(absl::StrCat("is longer than the limit of ",
                                    kMaxNameBytes, " bytes (1 MiB)"));
    }
    Note(part, StringExtent(file_, position));
    return Spend(size);
  }

  bool CheckVector(FieldShape shape, uint32_t item_size, uint32_t position) {
    size_t end = 0;
    if (!verifier_.VerifyVectorOrString(start_ + position, item_size, &end)) {
      return Damaged(
          "the vector is misaligned or runs past the end of the file",
          position);
    }
    if (shape == FieldShape::kBlob) {
      Note(Part::kStructure, {position, position + kWord});
      Note(Part::kBlob, {position + kWord, end});
      return SpendIfLong(end - position);
    }
    Note(Part::kStructure, {position, end});
    return shape != FieldShape::kList || Spend(end - position);
  }

  bool CheckTables(const TableSpec& spec, uint32_t position) {
    if (!CheckVector(FieldShape::kTables, kWord, position)) return false;
    const Items<Table> tables(file_, position);
    for (uint32_t i = 0; i < tables.size(); ++i) {
      if (CheckOffset(position + kWord * (i + 1)) &&
          CheckTable(spec, tables[i])) {
        continue;
      }
      path_.insert(0, absl::StrCat("[", i, "]"));
      return false;
    }
    return true;
  }

  std::string_view file_;
  const uint8_t* start_;
  flatbuffers::Verifier verifier_;
  absl::FunctionRef<void(Part, Extent)> visit_;
  uint64_t tables_left_;
  file::SharingLimit sharing_;
  Survey survey_;
  // Of a failure. The path is put together on the way out.
  absl::StatusCode code_ = absl::StatusCode::kInvalidArgument;
  std::string path_;
  std::string why_;
};

}  // namespace

absl::StatusOr<Survey> VerifyModel(
    std::string_view file, Flavour flavour,
    absl::FunctionRef<void(Part, Extent)> visit) {
  return Validator(file, visit).Run(*SchemaOf(flavour).model);
}

}  // namespace namekeep::tflite_format
