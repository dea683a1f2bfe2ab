#ifndef NAMEKEEP_IR_MAP_RECORDER_H_
#define NAMEKEEP_IR_MAP_RECORDER_H_

#include <memory>

#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep {

// Turns what a pass renamed into a map that can be saved.
//
//   MapRecorder recorder(module);
//   absl::StatusOr<PassResult> result = pass.Run(module);
//   StoredMap map = recorder.Finish(result->renames);
class MapRecorder {
 public:
  // Make it before the pass runs. `module` must neither die nor move.
  explicit MapRecorder(const Module& module) : MapRecorder(module, module) {}
  // Or afterwards, given the module as it was, such as from reading it again.
  MapRecorder(const Module& module, const Module& before);
  MapRecorder(const MapRecorder&) = delete;
  MapRecorder& operator=(const MapRecorder&) = delete;
  ~MapRecorder();

  // Holders that the pass added or erased get no entry.
  StoredMap Finish(const NameMap& renames) const;
  // For PrintNameMap alone, and only while the module lives. It copies no name.
  StoredMap FinishPacked(const NameMap& renames) const;

 private:
  struct Before;

  const Module& module_;
  std::unique_ptr<Before> before_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_MAP_RECORDER_H_
