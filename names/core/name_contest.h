#ifndef NAMEKEEP_NAMES_CORE_NAME_CONTEST_H_
#define NAMEKEEP_NAMES_CORE_NAME_CONTEST_H_

#include <cstddef>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/names/scoped_names.h"

namespace namekeep::internal {

// Settles who keeps a name. Scopes are entered outer first, and in each the
// strongest claims come first.
class NameContest {
 public:
  // For the names below `name_count`. With `is_global`, scopes that cannot see
  // each other do not share a name either.
  NameContest(size_t name_count, bool is_global)
      : is_global_(is_global), visible_(name_count), kept_(name_count) {}

  void EnterScope() { visible_.EnterScope(); }
  void LeaveScope() { visible_.LeaveScope(); }

  // Returns whether the claim wins.
  bool Claim(NameId name) {
    if (visible_.Get(name) || (is_global_ && kept_[name])) return false;
    kept_[name] = true;
    Occupy(name);
    return true;
  }
  // For a name that stays, whoever else has it.
  void Occupy(NameId name) { visible_.Set(name, true); }

 private:
  bool is_global_;
  ScopedNames<bool> visible_;
  IdVector<NameId, bool> kept_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_NAMES_CORE_NAME_CONTEST_H_
