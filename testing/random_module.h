#ifndef NAMEKEEP_TESTING_RANDOM_MODULE_H_
#define NAMEKEEP_TESTING_RANDOM_MODULE_H_

#include <string>
#include <vector>

#include "namekeep/ir/module.h"
#include "namekeep/testing/choices.h"

namespace namekeep {

struct RandomModuleOptions {
  // Further kinds of node, such as "com.example::Gelu". Each takes one float32
  // tensor, and gives one like it.
  std::vector<std::string> unary_kinds;
  // Then names repeat and are missing, as they may be after a careless pass,
  // and the module needs NameFixPass before it can be written.
  bool clashing_names = false;
};

// A valid ONNX module of opset 17, of up to some dozens of nodes: arithmetic,
// matrix products, convolutions, normalisations, copies, reshapes, branches and
// loops. Weights may be shared, results may be dead or be outputs too, and
// names look like those that a pass would make up. The same choices give the
// same module on every platform.
Module RandomModule(Choices& choices, const RandomModuleOptions& options = {});

}  // namespace namekeep

#endif  // NAMEKEEP_TESTING_RANDOM_MODULE_H_
