#ifndef NAMEKEEP_IR_NAMES_WIRING_H_
#define NAMEKEEP_IR_NAMES_WIRING_H_

#include <cstdint>
#include <memory>

#include "namekeep/ir/module.h"
#include "namekeep/ir/names/holders.h"

namespace namekeep::internal {

// What a map needs to know of a module's former structure. Most runs ask for
// no map or leave the structure alone, so it is filled in only when it is
// needed, or just before it would be too late.
struct Wiring {
  struct Entry {
    uint32_t index;
    GraphId graph;
  };

  // That of the module as it is now.
  static std::shared_ptr<Wiring> Await(const Module& module);
  // Comes before any look at the fields.
  void Fill(const Module& module);

  bool is_filled = false;
  uint64_t digest = 0;
  ByKind<LargeVector<Entry>> order;  // As ForEachHolder has it.
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_WIRING_H_
