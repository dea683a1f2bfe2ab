#ifndef NAMEKEEP_PASSES_NAME_GENERATOR_H_
#define NAMEKEEP_PASSES_NAME_GENERATOR_H_

#include <string>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// Chooses the stem for a holder that is unnamed or has to give up its name.
// The caller makes the stem unique, so it need not be; an empty one stands for
// "node" or "v". A graph's nodes are named before its values.
class NameGenerator {
 public:
  virtual ~NameGenerator() = default;

  virtual std::string GenerateNodeName(const Module& module, NodeId node) = 0;
  virtual std::string GenerateValueName(const Module& module,
                                        ValueId value) = 0;
};

// Prefers the existing name. Else it names a node after its operator ("Relu"),
// a result after its producer ("Relu_output_0"), and other values "input",
// "initializer", "variable" or "scratch".
class DefaultNameGenerator : public NameGenerator {
 public:
  std::string GenerateNodeName(const Module& module, NodeId node) override;
  std::string GenerateValueName(const Module& module, ValueId value) override;
};

// Prefers the existing name. Else it gives "node" and "v".
class SimpleNameGenerator : public NameGenerator {
 public:
  std::string GenerateNodeName(const Module& module, NodeId node) override;
  std::string GenerateValueName(const Module& module, ValueId value) override;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_NAME_GENERATOR_H_
