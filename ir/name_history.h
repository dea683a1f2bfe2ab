#ifndef NAMEKEEP_IR_NAME_HISTORY_H_
#define NAMEKEEP_IR_NAME_HISTORY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep {

enum class NameFate : uint8_t {
  kKept,
  kRenamed,
  kMerged,  // What it named now goes by another of the old names.
  kGone,
};

// What became of the name of one holder. An unnamed holder counts too.
struct FormerName {
  Holder holder;  // As it was. It may be erased by now.
  NameId name;
  NameFate fate = NameFate::kKept;
  // What stands for that holder now, and its name. For kGone, the holder that
  // was erased with the name, which Module::eraser takes, and no name.
  Holder bearer = holder;
  NameId new_name;
};

// Of the holders that had a name.
struct NameTally {
  size_t kept = 0;
  size_t renamed = 0;
  size_t merged = 0;
  size_t gone = 0;
};

// Tells what has become of each name that a module had when this was made,
// whoever has edited it since. Every call is linear in the module.
//
// A name follows its holder, or the holder's successor: see
// Module::NoteSuccession. A new holder that was given the name of an erased one
// in the same pass, or the name and the place of an input or output, counts as
// its successor too.
class NameHistory {
 public:
  // `module` must neither die nor move.
  explicit NameHistory(const Module& module);

  // By kind, and then in the order of their ids.
  void ForEach(absl::FunctionRef<void(const FormerName&)> visit) const;
  NameTally Tally() const;
  // Each old name whose holder or successor is there, and has another name.
  NameMap Renames() const;

  // Absent for a holder that was not there.
  std::optional<NameId> OldName(Holder holder) const;
  // The successions that only the names show. A pipeline notes them after each
  // pass, since the next may rename.
  std::vector<Succession> UnnotedSuccessions() const;

 private:
  class Lineage;

  const Module& module_;
  size_t first_succession_;
  std::array<internal::LargeVector<NameId>, kHolderKindCount> names_;
  std::vector<ValueId> interface_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_NAME_HISTORY_H_
