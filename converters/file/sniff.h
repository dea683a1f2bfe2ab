#ifndef NAMEKEEP_CONVERTERS_FILE_SNIFF_H_
#define NAMEKEEP_CONVERTERS_FILE_SNIFF_H_

#include <string_view>

namespace namekeep::file {

// Says what a file that could not be read as a model seems to be instead, as a
// whole clause. Empty if nothing is recognised.
std::string_view DescribeForeignFile(std::string_view bytes);

bool IsLfsPointer(std::string_view text);

}  // namespace namekeep::file

#endif  // NAMEKEEP_CONVERTERS_FILE_SNIFF_H_
