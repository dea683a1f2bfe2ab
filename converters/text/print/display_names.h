#ifndef NAMEKEEP_CONVERTERS_TEXT_PRINT_DISPLAY_NAMES_H_
#define NAMEKEEP_CONVERTERS_TEXT_PRINT_DISPLAY_NAMES_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_table.h"

namespace namekeep::text_format {

// A name for each value that no other below its root graph has, made without
// changing the module.
//
// A contested name stays with an input, else an output, else the last
// definition; outer beats inner. The others get ".1", ".2", ..., and the
// unnamed get numbers.
class DisplayNames {
 public:
  // With `keeps_namesakes`, which requires NamesReadBack, only the unnamed
  // change.
  DisplayNames(const Module& module, bool keeps_namesakes);

  std::string_view Of(ValueId value) const {
    const NameId made = made_names_.GetOrDefault(value);
    return made.valid() ? made_.text(made) : module_.name(value);
  }

  // Of tied values, the one that shows the name which they share.
  ValueId HolderOf(ValueId value) const {
    const absl::Span<const ValueId> tied = module_.tied_values(value);
    return tied.empty() ? value : holders_.at(tied.front());
  }

  // The values that are mentioned below `root` but never defined.
  absl::Span<const ValueId> Undefined(GraphId root) const;

  // How many values had to give up a name, other than to one that they are tied
  // to.
  size_t changed_count() const { return changed_count_; }

 private:
  void NameRoot(GraphId root);
  void Claim(ValueId value);
  bool IsTaken(std::string_view name) const;
  void Suffix(ValueId value, std::string_view stem);

  const Module& module_;
  bool keeps_namesakes_;
  NameTable made_;
  IdVector<ValueId, NameId> made_names_;
  absl::flat_hash_map<ValueId, ValueId> holders_;  // By the first tied value.
  absl::flat_hash_map<GraphId, std::vector<ValueId>> undefined_;
  size_t changed_count_ = 0;

  GraphId root_;
  IdVector<NameId, GraphId> kept_in_;  // The last root in which it was kept.
  enum Fate : uint8_t { kOpen, kKeeps, kLoses, kFollows };
  IdVector<ValueId, Fate> fates_;
  absl::flat_hash_map<std::string_view, uint32_t> last_suffixes_;  // By stem.
  uint32_t next_number_ = 0;
};

// Whether each use is of the latest definition of its name, in plain
// TorchScript, so that the text needs no other names.
bool NamesReadBack(const Module& module);

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PRINT_DISPLAY_NAMES_H_
