#ifndef NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_KEPT_TEXT_H_
#define NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_KEPT_TEXT_H_

#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/converters/tflite/layout/layout.h"

namespace namekeep::tflite_format {

// The names that an earlier write replaced but could not erase.
std::vector<std::string_view> EarlierNames(const Layout& layout);

// Visits all of the file that may hold text and that no renaming changes, but
// for the weights, each piece with a phrase for what it is. However much the
// file shares, no byte is visited twice.
void ForEachKeptText(
    const Layout& layout, bool without_metadata,
    absl::FunctionRef<void(std::string_view what, std::string_view bytes)>
        visit);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_KEPT_TEXT_H_
