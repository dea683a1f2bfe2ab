#ifndef NAMEKEEP_CONVERTERS_ONNX_OPERAND_ROLES_H_
#define NAMEKEEP_CONVERTERS_ONNX_OPERAND_ROLES_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace namekeep::onnx_format {

// For Conventions::operand_roles.
absl::flat_hash_map<std::string, std::vector<std::string>> OperandRoles();

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_OPERAND_ROLES_H_
