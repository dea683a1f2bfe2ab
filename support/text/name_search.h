#ifndef NAMEKEEP_SUPPORT_TEXT_NAME_SEARCH_H_
#define NAMEKEEP_SUPPORT_TEXT_NAME_SEARCH_H_

#include <string_view>
#include <vector>

namespace namekeep::internal {

// Finds any of many names anywhere in some bytes, at O(log names) a byte.
class NameSearch {
 public:
  // Each name must have two bytes or more, and outlive the object.
  explicit NameSearch(std::vector<std::string_view> names);

  // The name that stands first in `bytes`; empty if there is none. Of a long
  // name, the start is enough.
  std::string_view FindIn(std::string_view bytes) const;

 private:
  std::vector<std::string_view> names_;  // Sorted; none starts with another.
  std::vector<bool> openings_;           // By a name's first two bytes.
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_TEXT_NAME_SEARCH_H_
