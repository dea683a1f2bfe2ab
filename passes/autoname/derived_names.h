#ifndef NAMEKEEP_PASSES_AUTONAME_DERIVED_NAMES_H_
#define NAMEKEEP_PASSES_AUTONAME_DERIVED_NAMES_H_

#include <string>
#include <string_view>
#include <vector>

#include "namekeep/dialects/compounds.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/autoname/export_notes.h"

namespace namekeep::internal {

// Makes up readable stems from a holder's neighbours, and looks past the nodes
// that quantise. The caller makes them unique. The module must not change
// meanwhile.
class DerivedNames {
 public:
  explicit DerivedNames(const Module& module);

  bool is_quantized() const { return is_quantized_; }
  // In a quantised model, `name` without what the quantiser has added.
  std::string_view StemOf(std::string_view name) const;

  // Whether the stem of a node's or a value's name is to be replaced.
  bool IsPoor(HolderKind kind, std::string_view stem) const;

  // For a node that has no telling name of its own.
  std::string ForNode(NodeId node) const;

  // `titles` holds what every node is to be called, the unnamed ones too.
  std::string ForValue(ValueId value,
                       const IdVector<NodeId, NameId>& titles) const;

 private:
  // Who reads a value.
  struct Readers {
    UseId first;
    bool is_shared = false;
    bool roles_differ = false;
  };
  struct Facts {
    std::string_view kind;
    const dialects::Operator* known = nullptr;
    dialects::Formula formula;
  };

  const Facts& FactsOf(NodeId node) const;
  std::string_view RoleOf(UseId operand) const;
  ValueId Unrounded(ValueId value) const;
  std::string_view CheckpointName(ValueId constant) const;
  std::string_view TellingName(NodeId node) const;
  std::string_view ReadablePart(std::string_view name) const;
  NodeId SoleReader(NodeId node) const;
  std::string_view StartOfAddedBias(NodeId node) const;
  std::string_view ParameterStart(NodeId node) const;
  std::string ForParameter(ValueId value, NodeId reader,
                           std::string_view role) const;
  std::string ForPartOfModule(ValueId value, std::string_view path) const;
  std::string ForConstant(ValueId value,
                          const IdVector<NodeId, NameId>& titles) const;

  const Module& module_;
  const ExportNotes notes_;
  const bool is_quantized_;
  mutable Facts last_facts_;

  IdVector<ValueId, Readers> readers_;
  // The name of a node's own weight or bias, up to that word.
  IdVector<NodeId, std::string_view> parameter_starts_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_AUTONAME_DERIVED_NAMES_H_
