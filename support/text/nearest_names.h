#ifndef NAMEKEEP_SUPPORT_TEXT_NEAREST_NAMES_H_
#define NAMEKEEP_SUPPORT_TEXT_NEAREST_NAMES_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/ir/remedy.h"

namespace namekeep::internal {

// Finds the few names that a mistyped one most resembles. An offer costs at
// most a constant beside reading the name.
class NearestNames {
 public:
  explicit NearestNames(std::string_view wanted);

  void Offer(std::string_view name);

  // As in `; did you mean "a" or "b"?`, or `otherwise` if nothing came near.
  UserMessage Suggestion(UserMessage otherwise) const;

 private:
  std::string wanted_;  // In lower case.
  size_t max_distance_;
  std::string lowered_;
  std::vector<std::pair<size_t, std::string>> nearest_;  // By distance.
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_TEXT_NEAREST_NAMES_H_
