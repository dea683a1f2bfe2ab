#ifndef NAMEKEEP_PASSES_RENAME_DERIVED_NAMES_H_
#define NAMEKEEP_PASSES_RENAME_DERIVED_NAMES_H_

#include <string>
#include <string_view>

#include "namekeep/dialects/operators.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Makes up readable stems from a holder's neighbours. The caller makes them
// unique. The module must not change meanwhile.
class DerivedNames {
 public:
  explicit DerivedNames(const Module& module);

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

  std::string_view RoleOf(UseId operand) const;
  std::string_view TellingName(NodeId node) const;
  NodeId SoleReader(NodeId node) const;
  std::string_view ParameterStart(NodeId node) const;
  std::string ForConstant(ValueId value,
                          const IdVector<NodeId, NameId>& titles) const;

  const Module& module_;
  mutable const char* last_kind_ = nullptr;
  mutable dialects::Operator last_operator_;

  IdVector<ValueId, Readers> readers_;
  // The name of a node's own weight or bias, up to that word.
  IdVector<NodeId, std::string_view> parameter_starts_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_DERIVED_NAMES_H_
