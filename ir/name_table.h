#ifndef NAMEKEEP_IR_NAME_TABLE_H_
#define NAMEKEEP_IR_NAME_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/base/prefetch.h"
#include "absl/hash/hash.h"
#include "namekeep/ir/ids.h"
#include "namekeep/support/arrays/array_allocator.h"
#include "namekeep/support/arrays/string_arena.h"

namespace namekeep {

namespace internal {
class PendingName;
}

// Gives each distinct spelling one id. A spelling is any bytes. Ids follow the
// order of first appearance, never the hash.
class NameTable {
 public:
  // Returns the id of `text`, adding it if it is new. Empty text gives the
  // invalid id.
  NameId Intern(std::string_view text);

  // Returns the id of `text`, or the invalid id if it was never interned.
  NameId Find(std::string_view text) const;

  // A hint that `text` will soon be interned, to hide the cache miss.
  void Prefetch(std::string_view text) const;

  // The view lasts as long as the table. The invalid id gives empty text.
  std::string_view text(NameId name) const {
    return name.valid() ? texts_[name] : std::string_view();
  }

  size_t size() const { return texts_.size(); }

 private:
  friend class Module;
  friend class internal::PendingName;

  // Keeping the hash lets the table grow, and pass over a wrong slot, without
  // touching the text, which is usually a cache miss away.
  struct Slot {
    uint32_t hash = 0;
    NameId name;
  };

  static uint32_t HashOf(std::string_view text) {
    return static_cast<uint32_t>(absl::HashOf(text));
  }
  static bool Fits(size_t count, size_t slots) {
    return count * 4 <= slots * 3;
  }

  void Reserve(size_t count);
  uint32_t HashAndPrefetch(std::string_view text) const;
  NameId Intern(std::string_view text, uint32_t hash);
  // `index` is what Probe gave.
  NameId Add(std::string_view text, uint32_t hash, size_t index);
  // The slot that holds `text`, or the free one where it belongs.
  size_t Probe(std::string_view text, uint32_t hash) const;

  IdVector<NameId, std::string_view> texts_;
  internal::LargeVector<Slot> slots_;  // A power of two long, at most 3/4 full.
  internal::StringArena arena_;
};

inline size_t NameTable::Probe(std::string_view text, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  for (size_t index = hash & mask;; index = (index + 1) & mask) {
    const Slot& slot = slots_[index];
    if (!slot.name.valid()) return index;
    if (slot.hash == hash && texts_[slot.name] == text) return index;
  }
}

inline uint32_t NameTable::HashAndPrefetch(std::string_view text) const {
  const uint32_t hash = HashOf(text);
  if (!slots_.empty()) {
    absl::PrefetchToLocalCache(&slots_[hash & (slots_.size() - 1)]);
  }
  return hash;
}

inline NameId NameTable::Intern(std::string_view text, uint32_t hash) {
  if (text.empty()) return {};
  if (slots_.empty()) Reserve(1);
  const size_t index = Probe(text, hash);
  const NameId name = slots_[index].name;
  return name.valid() ? name : Add(text, hash, index);
}

}  // namespace namekeep

#endif  // NAMEKEEP_IR_NAME_TABLE_H_
