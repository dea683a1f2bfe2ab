#include "namekeep/converters/tflite/write/front_tables.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/numeric/bits.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "flatbuffers/flatbuffers.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/range_checks.h"
#include "namekeep/converters/tflite/schema/schema.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

// Far more than any schema has; they keep a copy's cost in bounds.
constexpr size_t kMaxSlots = 128;
constexpr uint32_t kMaxTableBytes = 1024;
constexpr uint64_t kMaxFrontBytes = uint64_t{1} << 29;
constexpr uint64_t kMaxFieldAlignment = 16;

// An object of the front, or of the old file.
struct Object {
  bool is_new = false;
  uint64_t place = 0;  // As the builder counts it, or its position.
};

class FrontBuilder {
 public:
  FrontBuilder(const Layout& layout, const std::vector<bool>& needs_copy,
               absl::FunctionRef<uint64_t(size_t)> string_of)
      : layout_(layout),
        needs_copy_(needs_copy),
        string_of_(string_of),
        copied_(needs_copy.size()) {
    builder_.ForceDefaults(true);
  }

  absl::StatusOr<FrontTables> Build(uint64_t alignment) && {
    NK_ASSIGN_OR_RETURN(
        const Object root,
        Visit(*SchemaOf(layout_.flavour).model, layout_.model()));

    const uint64_t used =
        builder_.GetSize() + kIdentifierAt + flatbuffers::kFileIdentifierLength;
    builder_.Pad(RoundUp(used, alignment) - used);
    builder_.Finish(
        flatbuffers::Offset<void>(static_cast<uint32_t>(root.place)),
        std::string(IdentifierOf(layout_.flavour)).c_str());
    return FrontTables{
        std::string(reinterpret_cast<const char*>(builder_.GetBufferPointer()),
                    builder_.GetSize()),
        std::move(copied_)};
  }

 private:
  // The builder counts back from the front's end, where the old file starts.
  uint32_t OffsetTo(Object object) {
    if (object.is_new) {
      return builder_.ReferTo(static_cast<uint32_t>(object.place));
    }
    builder_.Align(kWord);
    return static_cast<uint32_t>(builder_.GetSize() + kWord + object.place);
  }

  // Meets the sites in the reader's order.
  absl::StatusOr<Object> Visit(const TableSpec& spec, Table table) {
    const size_t site = next_site_++;
    absl::InlinedVector<std::pair<size_t, Object>, 2> new_lists;
    for (size_t slot = 0; slot < spec.size(); ++slot) {
      const FieldSpec& field = spec[slot];
      if (field.shape != FieldShape::kTables ||
          !field.table->NameSlot().has_value()) {
        continue;
      }
      NK_ASSIGN_OR_RETURN(const Object list,
                          VisitList(field, table.List<Table>(slot)));
      if (list.is_new) new_lists.emplace_back(slot, list);
    }
    if (new_lists.empty() && !needs_copy_[site]) {
      return Object{false, table.position()};
    }
    copied_[site] = true;
    NK_RETURN_IF_ERROR(CheckCopyable(spec, table));

    const uint32_t start = builder_.StartTable();
    for (size_t slot = 0; slot < std::max(spec.size(), table.slot_count());
         ++slot) {
      const FieldSpec* field = spec.Known(slot);
      Object target;
      if (slot == spec.NameSlot()) {
        target.place = string_of_(site);
      } else if (field != nullptr && field->is_offset()) {
        target.place = table.Target(slot);
      } else if (table.FieldAt(slot) != 0) {
        CopyField(slot, field != nullptr ? Extent{table.FieldAt(slot),
                                                  table.FieldAt(slot) +
                                                      SizeOf(field->number)}
                                         : UnknownField(table, slot));
      }
      for (const auto& [list_slot, list] : new_lists) {
        if (list_slot == slot) target = list;
      }
      if (target.place != 0) {
        builder_.AddElement<uint32_t>(Table::VtableOffset(slot),
                                      OffsetTo(target));
      }
    }
    return Object{true, builder_.EndTable(start)};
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
    if (!has_new) return Object();
    NK_RETURN_IF_ERROR(CheckRoom(objects.size() * kWord));
    builder_.StartVector<uint32_t>(objects.size());
    for (auto object = objects.rbegin(); object != objects.rend(); ++object) {
      builder_.PushElement(OffsetTo(*object));
    }
    return Object{true, builder_.EndVector(objects.size())};
  }

  // Nothing says how long it is, so it reaches to the next field.
  static Extent UnknownField(Table table, size_t slot) {
    Extent extent = {table.FieldAt(slot),
                     uint64_t{table.position()} + table.stated_size()};
    for (size_t other = 0; other < table.slot_count(); ++other) {
      if (table.FieldAt(other) > extent.begin) {
        extent.end = std::min<uint64_t>(extent.end, table.FieldAt(other));
      }
    }
    return extent;
  }

  bool MayBeOffset(Extent field) const {
    if (field.size() < kWord || field.begin % kWord != 0) return false;
    const uint64_t distance = Load<uint32_t>(layout_.file, field.begin);
    return distance != 0 && distance % kWord == 0 &&
           field.begin + distance < layout_.file.size();
  }

  absl::Status CheckRoom(uint64_t bytes) const {
    if (builder_.GetSize() + bytes <= kMaxFrontBytes) return absl::OkStatus();
    return absl::ResourceExhaustedError(absl::StrCat(
        "the tables that would have to be copied pass the limit of ",
        kMaxFrontBytes, " bytes"));
  }

  absl::Status CheckCopyable(const TableSpec& spec, Table table) const {
    const auto refuse = [&](std::string_view why) {
      return absl::FailedPreconditionError(
          absl::StrCat("the table at byte ", table.position(),
                       " would have to be copied, but ", why));
    };
    if (table.slot_count() > kMaxSlots) return refuse("it has too many fields");
    for (size_t slot = 0; slot < table.slot_count(); ++slot) {
      if (table.FieldAt(slot) == 0 || spec.Known(slot) != nullptr) continue;
      const Extent field = UnknownField(table, slot);
      if (table.stated_size() > kMaxTableBytes || field.end <= field.begin ||
          field.end > layout_.file.size() || MayBeOffset(field)) {
        return refuse(absl::StrCat(
            "its field ", slot,
            " is unknown and may be an offset, which a copy would break"));
      }
    }
    return CheckRoom(0);
  }

  void CopyField(size_t slot, Extent field) {
    builder_.PreAlign(field.size(),
                      std::min({AlignmentAt(field.begin), kMaxFieldAlignment,
                                absl::bit_floor(field.size())}));
    builder_.PushBytes(
        reinterpret_cast<const uint8_t*>(layout_.file.data() + field.begin),
        field.size());
    builder_.TrackField(Table::VtableOffset(slot), builder_.GetSize());
  }

  const Layout& layout_;
  const std::vector<bool>& needs_copy_;
  absl::FunctionRef<uint64_t(size_t)> string_of_;
  flatbuffers::FlatBufferBuilder builder_;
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
