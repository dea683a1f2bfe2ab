#include "namekeep/dialects/table.h"

namespace namekeep::dialects {
namespace {

constexpr Row kNnRows[] = {
    {"Identity", {Role::kCopy}},
    {"Constant", {Role::kConstant}},
};

constexpr Row kCanonRows[] = {
    {"Forward", {Role::kCopy}},
    {"ConstGen", {Role::kConstant}},
};

}  // namespace

const Dialect kNn = {"nn", kNnRows, ""};
const Dialect kCanon = {"canon", kCanonRows, ""};

}  // namespace namekeep::dialects
