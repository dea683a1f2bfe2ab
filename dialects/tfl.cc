#include "namekeep/dialects/table.h"

namespace namekeep::dialects {
namespace {

constexpr Row kTflRows[] = {
    {"SHAPE", {Role::kShapeQuery}},
    {"EXPAND_DIMS SQUEEZE", {Role::kReshape}},
    {"RESHAPE", {Role::kReshape, 0, "- shape"}},
    {"CAST", {Role::kMayVanish}},
    {"PAD", {Role::kPad, 0, "- pads"}},
    {"CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED",
     {Role::kLayer, 0, "- weight bias"}},
    {"TRANSPOSE_CONV", {Role::kLayer, 0, "shape weight - bias"}},
    {"DIV MUL SUB", {Role::kAffine}},
    {"ADD", {Role::kAffine, kAdds}},
    {"MEAN SUM", {Role::kOther, 0, "- axes"}},
    {"TRANSPOSE", {Role::kOther, 0, "- perm"}},
    {"STRIDED_SLICE", {Role::kOther, 0, "- starts ends steps"}},
    {"SLICE", {Role::kOther, 0, "- starts sizes"}},
    {"BATCH_MATMUL PRELU", {Role::kOther, 0, "- weight"}},
    {"CONV_3D", {Role::kOther, 0, "- weight bias"}},
    {"GATHER", {Role::kOther, 0, "data indices"}},
    {"QUANTIZE", {Role::kOther, kQuantizes}},
    {"DEQUANTIZE", {Role::kOther, kDequantizes}},
    {"RELU RELU6", {Role::kOther, kClamps}},
    {"VAR_HANDLE", {Role::kOther, kNamesMembers}},
};

}  // namespace

const Dialect kTfl = {"tfl", kTflRows,
                      "BUILTIN_ CALL CUSTOM HASHTABLE IF STABLEHLO WHILE"};

}  // namespace namekeep::dialects
