#ifndef NAMEKEEP_IR_MAP_RECORDER_H_
#define NAMEKEEP_IR_MAP_RECORDER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "namekeep/ir/module.h"
#include "namekeep/ir/name_history.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/ir/text_edits.h"

namespace namekeep {

// Turns what became of a module's names into a map that can be saved.
//
//   MapRecorder recorder(module);
//   absl::StatusOr<PassResult> result = pass.Run(module);
//   StoredMap map = recorder.Finish();
class MapRecorder {
 public:
  // Make it before the passes run. `module` must neither die nor move.
  explicit MapRecorder(const Module& module);

  // Holders that were added get no entry. The module knows all that a pass
  // could report, so the argument makes no difference.
  StoredMap Finish(const NameMap& /*reported*/ = {}) const;
  // For PrintNameMap alone, and only while the module lives. It copies no name.
  StoredMap FinishPacked() const;

  // Whether the module knew the spelling when this was made.
  bool HadName(std::string_view name) const {
    return module_.names().Find(name).index() < old_name_count_;
  }
  // As MapOrigin::new_names, for the names at that time.
  uint64_t OldNamesDigest() const;

 private:
  const Module& module_;
  NameHistory history_;
  std::shared_ptr<internal::Wiring> wiring_;
  size_t old_name_count_;
  TextEdits old_texts_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_MAP_RECORDER_H_
