#ifndef NAMEKEEP_IR_NAMES_STEMS_H_
#define NAMEKEEP_IR_NAMES_STEMS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"

namespace namekeep::internal {

// Tools name what they add after what was there: "w_scale" for "w". This gives
// the longest start of `name`, before a "_", "/" or ":", that `is_known`; empty
// if there is none.
std::string_view StemOf(std::string_view name,
                        absl::FunctionRef<bool(std::string_view)> is_known);

// `name` with a new stem. Absent unless `new_name_of` has one for it.
std::optional<std::string> WithNewStem(
    std::string_view name,
    absl::FunctionRef<std::optional<std::string_view>(std::string_view)>
        new_name_of);

// What onnxruntime's quantiser puts after the name of a tensor or a node, for
// what it makes from it. Its debugging tools look for these.
namespace suffixes {

// For what takes the place of the stem's own holder.
inline constexpr std::string_view kIntegers = "_quantized";
inline constexpr std::string_view kIntegerNode = "_quant";
inline constexpr std::string_view kPackedIn2 = "_Q2";
inline constexpr std::string_view kPackedIn4 = "_Q4";
inline constexpr std::string_view kPackedIn8 = "_Q8";

inline constexpr std::string_view kScale = "_scale";
inline constexpr std::string_view kZeroPoint = "_zero_point";
inline constexpr std::string_view kBiasScale = "_quantized_scale";
inline constexpr std::string_view kBiasZeroPoint = "_quantized_zero_point";
inline constexpr std::string_view kPackedScales = "_scales";
inline constexpr std::string_view kPackedZeroPoints = "_zero_points";
inline constexpr std::string_view kTransposed = "_Transposed";
inline constexpr std::string_view kReshaped = "_Reshaped";

inline constexpr std::string_view kQuantizer = "_QuantizeLinear";
inline constexpr std::string_view kBeforeQuantizer = "_QuantizeLinear_Input";
inline constexpr std::string_view kAfterQuantizer = "_QuantizeLinear_Output";
inline constexpr std::string_view kDequantizer = "_DequantizeLinear";
inline constexpr std::string_view kAfterDequantizer =
    "_DequantizeLinear_Output";

// Around a product of integers, which is cast and then scaled.
inline constexpr std::string_view kSums = "_output_quantized";
inline constexpr std::string_view kCastSums = "_output_quantized_cast_output";
inline constexpr std::string_view kScaling = "_scale_mul";
// The one that has no separator.
inline constexpr std::string_view kScaledSums = "quant_scaled_output";

// Any other starts with one of these, and a "_".
inline constexpr std::string_view kStarts[] = {
    kIntegers,  kIntegerNode, kPackedIn2,    kPackedIn4,        kPackedIn8,
    kScale,     kZeroPoint,   kPackedScales, kPackedZeroPoints, kTransposed,
    kQuantizer, kDequantizer, kSums,         kScaledSums};

inline std::string_view PackedIn(int64_t bits) {
  return bits == 2 ? kPackedIn2 : bits == 8 ? kPackedIn8 : kPackedIn4;
}

}  // namespace suffixes

// Whether a quantiser puts that after a stem.
bool IsQuantizersSuffix(std::string_view suffix);

// Whether it marks what has taken the place of the stem's own holder.
bool IsStandInSuffix(std::string_view suffix);

// `name` up to the first such suffix; all of it if there is none.
std::string_view BeforeQuantizersSuffix(std::string_view name);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_STEMS_H_
