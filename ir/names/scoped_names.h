#ifndef NAMEKEEP_IR_NAMES_SCOPED_NAMES_H_
#define NAMEKEEP_IR_NAMES_SCOPED_NAMES_H_

#include <cstddef>
#include <utility>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep::internal {

// Maps names to `T`s, and takes back a scope's changes when the scope ends.
// Every operation is O(1) a change, however many names the outer scopes hold.
template <typename T>
class ScopedNames {
 public:
  // `name_count` only says how much room to start with.
  explicit ScopedNames(size_t name_count) : current_(name_count) {
    undo_.reserve(name_count);
  }

  void EnterScope() { marks_.push_back(undo_.size()); }

  void LeaveScope() {
    if (marks_.size() == unlogged_depth_) {
      current_ = {};
      unlogged_depth_ = 0;
    }
    for (; undo_.size() > marks_.back(); undo_.pop_back()) {
      current_[undo_.back().first] = undo_.back().second;
    }
    marks_.pop_back();
  }

  // A default-made `T` if the name is not set.
  T Get(NameId name) const { return current_.GetOrDefault(name); }

  // Outside any scope, it is for good.
  void Set(NameId name, T item) {
    if (marks_.empty()) unlogged_depth_ = 0;
    if (marks_.size() > unlogged_depth_) undo_.emplace_back(name, Get(name));
    current_.Grow(name) = item;
  }

 private:
  IdVector<NameId, T> current_;
  LargeVector<std::pair<NameId, T>> undo_;
  std::vector<size_t> marks_;
  // The first scope holds most names as a rule. If nothing was set before it,
  // it needs no log, since its end takes back everything.
  size_t unlogged_depth_ = 1;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_SCOPED_NAMES_H_
