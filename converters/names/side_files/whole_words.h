#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_WHOLE_WORDS_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_WHOLE_WORDS_H_

#include <string_view>
#include <vector>

namespace namekeep::name_files {

// Finds names that stand in a text with no letter, digit or "_" on either side.
class WholeWords {
 public:
  // The names must outlive the object.
  explicit WholeWords(std::vector<std::string_view> names);

  // Parts of `text`, from left to right. Each is the longest that starts there.
  std::vector<std::string_view> In(std::string_view text) const;

 private:
  std::string_view LongestAt(std::string_view rest) const;

  std::vector<std::string_view> names_;  // Sorted.
};

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_WHOLE_WORDS_H_
