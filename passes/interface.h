#ifndef NAMEKEEP_PASSES_INTERFACE_H_
#define NAMEKEEP_PASSES_INTERFACE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct AxisRule {
  std::string name;  // Of an input or an output.
  int64_t axis = 0;  // A negative one counts from the end.
  // With neither, the size becomes unknown.
  std::optional<int64_t> size;
  std::string symbol;
};

// Fixes a symbol wherever it stands, also within a size such as "old + seq".
struct SizeRule {
  std::string symbol;
  int64_t size = 0;
};

// For a value whose type the file does not state.
struct TypeRule {
  std::string name;
  std::string type;  // Such as "float32", or "int64[batch,?,3]".
};

// What InterfacePass and CutPass share. A name is that of a value of the graph,
// or else what the graph's signatures call one.
struct BoundaryOptions {
  // The graph is this signature's. By default it is the main one.
  std::optional<std::string> signature;
  std::vector<TypeRule> types;

  // Further diagnostics of the same code are counted, not described.
  size_t max_diagnostics_per_code = 10;
};

// The edits are made in this order.
struct InterfaceOptions : BoundaryOptions {
  // These become outputs, of the graph and of its signatures; and then the
  // results whose names a predicate accepts, of which each must accept some.
  std::vector<std::string> exposed;
  struct Predicate {
    std::string description;  // Such as `the expression "a.*"`.
    std::function<bool(std::string_view name)> accepts;
  };
  std::vector<Predicate> exposed_if;

  std::vector<AxisRule> axes;
  // States anew the shapes that change with those axes, as `sizes` always do.
  // Else they lose the sizes that no longer hold.
  bool propagates_axes = false;

  // These come first, and the others after them in their old order.
  std::vector<std::string> first_inputs;
  std::vector<std::string> first_outputs;

  // The key of a signature to add, which has the values' own names.
  std::optional<std::string> new_signature;

  // These two go with `axes`.
  std::vector<SizeRule> sizes;
  // Makes the edit even where it cannot be shown that the model is right at an
  // axis's new size.
  bool skips_axis_check = false;
};

// Edits which inputs and outputs a model has, and in what order and shape. No
// name changes. If it refuses, nothing has changed.
class InterfacePass : public Pass {
 public:
  explicit InterfacePass(InterfaceOptions options)
      : options_(std::move(options)) {}

  std::string_view name() const override { return "interface"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  InterfaceOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_INTERFACE_H_
