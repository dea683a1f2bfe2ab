#ifndef NAMEKEEP_DIALECTS_INFERENCE_H_
#define NAMEKEEP_DIALECTS_INFERENCE_H_

#include <cstdint>
#include <memory>

#include "namekeep/dialects/inferred_type.h"
#include "namekeep/dialects/symbolic_size.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// The types and shapes of all values of an ONNX or TFLite module, through
// regions, subgraphs and functions.
//
//   const InferredTypes types(module);
//   if (const auto& shape = types.Of(value).shape) std::cout << shape->Text();
//
// They follow from the types of the inputs and from constants. What the module
// states of another value counts only where nothing follows, as behind a custom
// operator. What is not known is unknown. Time and memory are linear in the
// module.
class InferredTypes {
 public:
  // What is assumed of an input that has a default.
  enum class Defaults : uint8_t { kAreUsed, kMayBeOverridden };

  // The module must outlive this. Later edits are seen only through Update.
  explicit InferredTypes(const Module& module,
                         Defaults defaults = Defaults::kAreUsed);
  InferredTypes(InferredTypes&&) noexcept;
  InferredTypes& operator=(InferredTypes&&) noexcept;
  ~InferredTypes();

  const InferredType& Of(ValueId value) const;
  // The elements of a small tensor of integers, such as a computed shape, of
  // which any may be unknown. Empty if none is known.
  SymbolicShape ElementsOf(ValueId value) const;

  // Takes in a node that was added or changed, or a new initializer. Regions
  // and calls are not followed.
  void Update(NodeId node);
  void Update(ValueId initializer);

  // What Of gives, as a type of `module`, which must be the one that was given,
  // for Module::SetType. Invalid if not even the element type is known.
  TypeId Intern(Module& module, ValueId value);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_DIALECTS_INFERENCE_H_
