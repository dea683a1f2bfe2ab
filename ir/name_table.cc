#include "namekeep/ir/name_table.h"

#include <utility>

namespace namekeep {
namespace {

constexpr size_t kMinSlots = 16;

}  // namespace

NameId NameTable::Intern(std::string_view text) {
  return Intern(text, HashOf(text));
}

NameId NameTable::Add(std::string_view text, uint32_t hash, size_t index) {
  if (!Fits(size() + 1, slots_.size())) {
    Reserve(size() + 1);
    index = Probe(text, hash);
  }
  const std::string_view kept = arena_.Keep(text);
  const NameId name = texts_.Add();
  texts_[name] = kept;
  slots_[index] = {hash, name};
  return name;
}

NameId NameTable::Find(std::string_view text) const {
  return slots_.empty() ? NameId() : slots_[Probe(text, HashOf(text))].name;
}

void NameTable::Prefetch(std::string_view text) const { HashAndPrefetch(text); }

void NameTable::Reserve(size_t count) {
  size_t slot_count = kMinSlots;
  while (!Fits(count, slot_count)) slot_count *= 2;
  if (slot_count <= slots_.size()) return;
  // The first room is enough for a new name beside each one that is read. What
  // stays untouched costs nothing.
  texts_.reserve(slot_count / (slots_.empty() ? 2 : 4) * 3);
  const size_t mask = slot_count - 1;
  for (const Slot& slot :
       std::exchange(slots_, internal::LargeVector<Slot>(slot_count))) {
    if (!slot.name.valid()) continue;
    size_t index = slot.hash & mask;
    while (slots_[index].name.valid()) index = (index + 1) & mask;
    slots_[index] = slot;
  }
}

}  // namespace namekeep
