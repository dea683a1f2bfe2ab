// Binds the names of a PlainGraph by search, straight from the written rules.

#ifndef NAMEKEEP_TESTS_SUPPORT_PLAIN_BINDING_H_
#define NAMEKEEP_TESTS_SUPPORT_PLAIN_BINDING_H_

#include <map>
#include <string>
#include <vector>

#include "namekeep/tests/support/plain_model.h"

namespace namekeep {

// Places are paths, such as "/n2.r0/n1.out0". A graph's path is a prefix of the
// paths of all that it encloses.
struct PlainDefinition {
  std::string place;
  std::string graph;
  std::string name;
  int time = -1;  // The producer's position; -1 for inputs and initializers.
  bool is_input = false;
  bool is_initializer = false;
  bool is_output = false;
  bool is_pinned = false;
};

struct PlainBinding {
  // Each graph's are in order of definition.
  std::vector<PlainDefinition> definitions;
  // From each mention's place to its value's, "omitted" or "undefined NAME".
  std::map<std::string, std::string> edges;
  // By the path of their graph.
  std::map<std::string, const PlainGraph*> graphs;
};

// `main` must outlive the result.
PlainBinding BindPlainly(const PlainGraph& main);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_PLAIN_BINDING_H_
