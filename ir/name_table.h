#ifndef NAMEKEEP_IR_NAME_TABLE_H_
#define NAMEKEEP_IR_NAME_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "namekeep/ir/array_allocator.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/string_arena.h"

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

  void Reserve(size_t count);
  uint32_t HashAndPrefetch(std::string_view text) const;
  NameId Intern(std::string_view text, uint32_t hash);
  // The slot that holds `text`, or the free one where it belongs.
  size_t Probe(std::string_view text, uint32_t hash) const;

  IdVector<NameId, std::string_view> texts_;
  internal::LargeVector<Slot> slots_;  // A power of two long, at most 3/4 full.
  internal::StringArena arena_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_NAME_TABLE_H_
