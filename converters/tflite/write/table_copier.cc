#include "namekeep/converters/tflite/write/table_copier.h"

#include <algorithm>
#include <utility>

#include "absl/numeric/bits.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

// Far more than any schema has; they keep a copy's cost in bounds.
constexpr size_t kMaxSlots = 128;
constexpr uint32_t kMaxTableBytes = 1024;
constexpr uint64_t kMaxFrontBytes = uint64_t{1} << 29;
constexpr uint64_t kMaxFieldAlignment = 16;

// Nothing says how long it is, so it reaches to the next field.
Extent UnknownField(Table table, size_t slot) {
  Extent extent = {table.FieldAt(slot),
                   uint64_t{table.position()} + table.stated_size()};
  for (size_t other = 0; other < table.slot_count(); ++other) {
    if (table.FieldAt(other) > extent.begin) {
      extent.end = std::min<uint64_t>(extent.end, table.FieldAt(other));
    }
  }
  return extent;
}

absl::Status Uncopyable(Table table, std::string_view why) {
  return absl::FailedPreconditionError(
      absl::StrCat("the table at byte ", table.position(),
                   " would have to be copied, but ", why));
}

}  // namespace

TableCopier::TableCopier(const Layout& layout, bool copies_all)
    : layout_(layout), copies_all_(copies_all) {
  builder_.ForceDefaults(true);
}

std::string TableCopier::Finish(Object root, uint64_t alignment) {
  const uint64_t used =
      builder_.GetSize() + kIdentifierAt + flatbuffers::kFileIdentifierLength;
  builder_.Pad(RoundUp(used, alignment) - used);
  builder_.Finish(flatbuffers::Offset<void>(static_cast<uint32_t>(root.place)),
                  std::string(IdentifierOf(layout_.flavour)).c_str());
  return {reinterpret_cast<const char*>(builder_.GetBufferPointer()),
          builder_.GetSize()};
}

// The builder counts back from the front's end.
uint32_t TableCopier::OffsetTo(Object object) {
  if (object.is_new) {
    return builder_.ReferTo(static_cast<uint32_t>(object.place));
  }
  builder_.Align(kWord);
  return static_cast<uint32_t>(builder_.GetSize() + kWord + object.place);
}

absl::StatusOr<TableCopier::Object> TableCopier::Keep(const TableSpec& spec,
                                                      Table table,
                                                      Changes changes) {
  if (changes.empty() && !copies_all_) return Object{false, table.position()};
  return Copy(spec, table, std::move(changes));
}

absl::StatusOr<TableCopier::Object> TableCopier::Copy(const TableSpec& spec,
                                                      Table table,
                                                      Changes changes) {
  const size_t old_slots = table.position() != 0 ? table.slot_count() : 0;
  if (old_slots > 0) NK_RETURN_IF_ERROR(CheckCopyable(spec, table));
  const auto change_of = [&](size_t slot) {
    return std::find_if(changes.begin(), changes.end(),
                        [&](const Change& each) { return each.slot == slot; });
  };
  for (size_t slot = 0; slot < spec.size(); ++slot) {
    if (spec[slot].is_offset() && table.FieldAt(slot) != 0 &&
        change_of(slot) == changes.end()) {
      NK_ASSIGN_OR_RETURN(const Object target, KeepTarget(spec, table, slot));
      changes.push_back({slot, target});
    }
  }
  const uint32_t start = builder_.StartTable();
  for (size_t slot = 0; slot < std::max(spec.size(), old_slots); ++slot) {
    const auto field = Table::VtableOffset(slot);
    const uint32_t at = table.FieldAt(slot);
    const auto change = change_of(slot);
    if (change == changes.end()) {
      if (at == 0) continue;
      CopyField(slot, spec.Known(slot) != nullptr
                          ? Extent{at, at + SizeOf(spec[slot].number)}
                          : UnknownField(table, slot));
    } else if (const auto* target = std::get_if<Object>(&change->value)) {
      if (target->place != 0) {
        builder_.AddElement<uint32_t>(field, OffsetTo(*target));
      }
    } else if (const auto* number = std::get_if<uint32_t>(&change->value)) {
      builder_.AddElement(field, *number);
    } else {
      builder_.AddElement(field, std::get<uint64_t>(change->value));
    }
  }
  return Object{true, builder_.EndTable(start)};
}

// The schema bounds the depth.
absl::StatusOr<TableCopier::Object> TableCopier::KeepTarget(
    const TableSpec& spec, Table table, size_t slot) {
  if (!copies_all_) return Object{false, table.Target(slot)};
  const FieldSpec& field = spec[slot];
  if (field.shape == FieldShape::kTable) {
    return Keep(*field.table, table.Child(slot));
  }
  if (field.shape == FieldShape::kUnion) {
    if (const TableSpec* member = spec.Member(slot, table.Tag(slot))) {
      return Keep(*member, table.Child(slot));
    }
    if (table.Tag(slot) == 0) return Object();
    return Uncopyable(
        table, absl::StrCat("its ", field.name, " are of an unknown kind"));
  }
  if (field.shape == FieldShape::kTables) {
    std::vector<Object> objects;
    for (const Table item : table.List<Table>(slot)) {
      NK_ASSIGN_OR_RETURN(objects.emplace_back(), Keep(*field.table, item));
    }
    return List(objects);
  }
  const uint32_t item_size = SizeOf(field.number);
  NK_RETURN_IF_ERROR(
      CheckRoom(uint64_t{table.List<uint8_t>(slot).size()} * item_size));
  if (field.shape == FieldShape::kText || field.shape == FieldShape::kName) {
    return Text(table.Bytes(slot));
  }
  return CopyVector(table.Target(slot), item_size);
}

TableCopier::Object TableCopier::CopyVector(uint32_t position,
                                            uint32_t item_size) {
  Object& copy = vectors_[{position, item_size}];
  if (copy.is_new) return copy;
  const size_t count = Load<uint32_t>(layout_.file, position);
  builder_.Align(kWord);  // PreAlign does nothing for an empty vector.
  builder_.PreAlign(
      count * item_size,
      std::clamp<uint64_t>(AlignmentAt(position + kWord),
                           std::max(kWord, item_size), kMaxFieldAlignment));
  builder_.PushBytes(
      reinterpret_cast<const uint8_t*>(layout_.file.data()) + position,
      kWord + count * item_size);
  return copy = {true, builder_.GetSize()};
}

absl::StatusOr<TableCopier::Object> TableCopier::List(
    absl::Span<const Object> objects) {
  NK_RETURN_IF_ERROR(CheckRoom(objects.size() * kWord));
  builder_.StartVector<uint32_t>(objects.size());
  for (auto object = objects.rbegin(); object != objects.rend(); ++object) {
    builder_.PushElement(OffsetTo(*object));
  }
  return Object{true, builder_.EndVector(objects.size())};
}

TableCopier::Object TableCopier::Integers(absl::Span<const int32_t> numbers) {
  builder_.StartVector<int32_t>(numbers.size());
  for (auto number = numbers.rbegin(); number != numbers.rend(); ++number) {
    builder_.PushElement(*number);
  }
  return {true, builder_.EndVector(numbers.size())};
}

TableCopier::Object TableCopier::Data(std::string_view bytes) {
  builder_.PreAlign(bytes.size(), kMaxFieldAlignment);
  return {true,
          builder_
              .CreateVector(reinterpret_cast<const uint8_t*>(bytes.data()),
                            bytes.size())
              .o};
}

TableCopier::Object TableCopier::Text(std::string_view text) {
  return {true, builder_.CreateString(std::string(text)).o};
}

bool TableCopier::MayBeOffset(Extent field) const {
  if (field.size() < kWord || field.begin % kWord != 0) return false;
  const uint64_t distance = Load<uint32_t>(layout_.file, field.begin);
  return distance != 0 && distance % kWord == 0 &&
         field.begin + distance < layout_.file.size();
}

absl::Status TableCopier::CheckRoom(uint64_t bytes) const {
  if (builder_.GetSize() + bytes <= kMaxFrontBytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the tables that would have to be copied pass the limit of ",
                   kMaxFrontBytes, " bytes"));
}

absl::Status TableCopier::CheckCopyable(const TableSpec& spec,
                                        Table table) const {
  if (table.slot_count() > kMaxSlots) {
    return Uncopyable(table, "it has too many fields");
  }
  for (size_t slot = 0; slot < table.slot_count(); ++slot) {
    if (table.FieldAt(slot) == 0 || spec.Known(slot) != nullptr) continue;
    const Extent field = UnknownField(table, slot);
    if (table.stated_size() > kMaxTableBytes || field.end <= field.begin ||
        field.end > layout_.file.size() || MayBeOffset(field)) {
      return Uncopyable(
          table,
          absl::StrCat(
              "its field ", slot,
              " is unknown and may be an offset, which a copy would break"));
    }
  }
  return CheckRoom(0);
}

void TableCopier::CopyField(size_t slot, Extent field) {
  builder_.PreAlign(field.size(),
                    std::min({AlignmentAt(field.begin), kMaxFieldAlignment,
                              absl::bit_floor(field.size())}));
  builder_.PushBytes(
      reinterpret_cast<const uint8_t*>(layout_.file.data() + field.begin),
      field.size());
  builder_.TrackField(Table::VtableOffset(slot), builder_.GetSize());
}

}  // namespace namekeep::tflite_format
