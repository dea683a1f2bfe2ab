#ifndef NAMEKEEP_SUPPORT_TEXT_TEXT_PLACE_H_
#define NAMEKEEP_SUPPORT_TEXT_TEXT_PLACE_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace namekeep::file {

// "line L, column C: WHY", then that line of `text`, escaped, and under it a
// caret at the byte `position`. Both count from 1, columns in characters.
std::string PointAt(std::string_view text, size_t position,
                    std::string_view why);

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_TEXT_TEXT_PLACE_H_
