// Says where things are, in words, without relying on their names.

#ifndef NAMEKEEP_IR_LOCATOR_H_
#define NAMEKEEP_IR_LOCATOR_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep {

// Describes places in a module whose structure does not change meanwhile.
// Numbers count from 0. All text is escaped.
class Locator {
 public:
  explicit Locator(const Module& module) : module_(module) {}

  // Such as "main", "main/If@3/then_branch" or "function:local::F". One
  // of over 2 KiB gives the graph's number in place of its middle: "main/#57".
  std::string ScopePath(GraphId graph);

  // The node's place in its graph.
  uint32_t Position(NodeId node);

  // Each leaves the place's label empty. A value's place is its definition.
  Diagnostic::Place Locate(GraphId graph);
  Diagnostic::Place Locate(NodeId node);
  Diagnostic::Place Locate(ValueId value);
  Diagnostic::Place Locate(UseId use);
  Diagnostic::Place Locate(SignatureId id);
  Diagnostic::Place Locate(Holder holder);

  // As in "main, input 0".
  template <typename Thing>
  std::string Describe(Thing thing) {
    const Diagnostic::Place place = Locate(thing);
    return place.detail.empty() ? place.scope
                                : place.scope + ", " + place.detail;
  }

 private:
  // Numbers a graph's members the first time that one is asked for.
  void Number(GraphId graph);
  void NumberSignatures();
  std::string LastPartOfPath(GraphId graph);

  const Module& module_;
  // Of the graph last asked about and those around it, outermost first.
  std::vector<std::pair<GraphId, std::string>> paths_;
  IdVector<GraphId, bool> numbered_;
  IdVector<NodeId, uint32_t> node_positions_;
  IdVector<ValueId, uint32_t> value_positions_;
  IdVector<UseId, uint32_t> output_positions_;
  IdVector<SignatureId, uint32_t> signature_positions_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_LOCATOR_H_
