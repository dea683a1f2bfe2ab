#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_OTHER_TEXT_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_OTHER_TEXT_H_

#include <string_view>

#include "absl/functional/function_ref.h"

namespace namekeep::onnx_format {

// Between them, these two visit every string of a validated model that is not
// a name, a tensor's data or loose text, and that the IR does not have. So a
// field that nobody has thought of is visited too.

void ForEachDeviceName(std::string_view model,
                       absl::FunctionRef<void(std::string_view)> visit);

// As Source::ForEachBlob.
void ForEachOtherText(
    std::string_view model,
    absl::FunctionRef<void(std::string_view what, std::string_view bytes)>
        visit);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_OTHER_TEXT_H_
