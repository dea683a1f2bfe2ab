// The operations of nn::, each declared once. One that no step of the lowering
// has a rule for passes through to canon:: and ONNX, with the same operands and
// attributes.

#ifndef NAMEKEEP_DIALECTS_NN_OPERATIONS_H_
#define NAMEKEEP_DIALECTS_NN_OPERATIONS_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "namekeep/dialects/core/operator.h"

namespace namekeep::dialects {

// The element type of an operand or a result.
enum class Slot : uint8_t {
  kCommon,  // One for all such slots of the node.
  kBool,
  kInt64,
  kFloat32,
  kByAttribute,
};

// What the common element type may be.
enum class Domain : uint8_t {
  kAny,     // It only moves them.
  kValues,  // Numbers or booleans.
  kNumbers,
  kReals,
};

struct Signature {
  enum Tail : uint8_t {
    kExact,
    kOptionalOperand,
    kMoreOperands,
    kMoreResults,
  };

  // Absent past the last.
  std::optional<Slot> OperandSlot(size_t index) const;
  Slot ResultSlot(size_t index) const;

  std::vector<Slot> operands;
  std::vector<Slot> results;
  Tail tail = kExact;  // What holds of the last in one of those.
};

struct PassedAttribute {
  enum Sort : uint8_t { kWhole, kAxis, kReal, kText, kList };

  std::string_view name;
  Sort sort = kWhole;
};

struct NnOperation {
  // These fill in a row, and return it.
  // That operator is this operation, on the same operands.
  NnOperation& FromTfl(std::string_view op);
  // Without these, its name stays.
  NnOperation& ToCanon(std::string_view op);
  NnOperation& ToOnnx(std::string_view op);
  NnOperation& Since(int64_t opset);
  // The attributes that go on to ONNX as they are.
  NnOperation& Passes(std::initializer_list<PassedAttribute> passed);

  std::string_view name;
  std::string_view tfl;
  std::string_view canon;
  std::string_view onnx;
  // It has no results where regions give their types.
  Signature signature;
  Domain domain = Domain::kAny;
  std::vector<PassedAttribute> attributes;
  int64_t first_opset = 0;
  Operator* row = nullptr;
};

const Table& NnTable();

// Each is null if there is none.
const NnOperation* FindNnOperation(std::string_view op);
const NnOperation* FindCanonOperation(std::string_view op);
const NnOperation* FindOperationOfTfl(std::string_view op);

// Unknown for a slot that has none of its own.
ElementType ElementOf(Slot slot);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_NN_OPERATIONS_H_
