#ifndef NAMEKEEP_CONVERTERS_FILE_SNIFF_H_
#define NAMEKEEP_CONVERTERS_FILE_SNIFF_H_

#include <string_view>

namespace namekeep::file {

// Says what a file that could not be read as a model seems to be instead, as a
// whole clause. Empty if nothing is recognised.
std::string_view DescribeForeignFile(std::string_view bytes);

// Says why a stream that starts with these many bytes is no model, if it is
// not.
std::string_view WhyNoModelStarts(std::string_view start);

}  // namespace namekeep::file

#endif  // NAMEKEEP_CONVERTERS_FILE_SNIFF_H_
