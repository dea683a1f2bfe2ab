#include "namekeep/dialects/table.h"

namespace namekeep::dialects {
namespace {

constexpr Row kAtenRows[] = {
    {"size", {Role::kShapeQuery}},
    {"dropout", {Role::kMayVanish}},
};

constexpr Row kPrimRows[] = {
    {"CallMethod Constant GetAttr SetAttr", {Role::kOther, kNamesMembers}},
};

}  // namespace

const Dialect kAten = {"aten", kAtenRows, "*"};
const Dialect kPrim = {"prim", kPrimRows, "*"};

}  // namespace namekeep::dialects
