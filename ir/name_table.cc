#include "namekeep/ir/name_table.h"

#include <utility>

#include "absl/base/prefetch.h"
#include "absl/hash/hash.h"

namespace namekeep {
namespace {

constexpr size_t kMinSlots = 16;

uint32_t HashOf(std::string_view text) {
  return static_cast<uint32_t>(absl::HashOf(text));
}

bool Fits(size_t count, size_t slots) { return count * 4 <= slots * 3; }

}  // namespace

NameId NameTable::Intern(std::string_view text) {
  return Intern(text, HashOf(text));
}

NameId NameTable::Intern(std::string_view text, uint32_t hash) {
  if (text.empty()) return {};
  if (!Fits(size() + 1, slots_.size())) Reserve(2 * size() + 1);
  Slot& slot = slots_[Probe(text, hash)];
  if (!slot.name.valid()) slot = {hash, texts_.Add(arena_.Keep(text))};
  return slot.name;
}

NameId NameTable::Find(std::string_view text) const {
  return slots_.empty() ? NameId() : slots_[Probe(text, HashOf(text))].name;
}

void NameTable::Prefetch(std::string_view text) const { HashAndPrefetch(text); }

uint32_t NameTable::HashAndPrefetch(std::string_view text) const {
  const uint32_t hash = HashOf(text);
  if (!slots_.empty()) {
    absl::PrefetchToLocalCache(&slots_[hash & (slots_.size() - 1)]);
  }
  return hash;
}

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

size_t NameTable::Probe(std::string_view text, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  for (size_t index = hash & mask;; index = (index + 1) & mask) {
    const Slot& slot = slots_[index];
    if (!slot.name.valid()) return index;
    if (slot.hash == hash && texts_[slot.name] == text) return index;
  }
}

}  // namespace namekeep
