#ifndef NAMEKEEP_CONVERTERS_NETDEF_BLOBS_H_
#define NAMEKEEP_CONVERTERS_NETDEF_BLOBS_H_

#include <string_view>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/names/scoped_names.h"

namespace namekeep::netdef_format {

// Turns blobs, which are variables, into values.
//
// Nested nets are taken to share one workspace with the main one, even where
// they have their own. Wherever it is not plain which version of a blob is
// meant, all are tied. So names that were equal stay equal, which is right for
// any operator, known or not.
class Blobs {
 public:
  explicit Blobs(Module& module) : module_(module) {}

  // `runs_in_place` is as dialects::kRunsNetsInPlace says.
  void EnterNet(bool runs_in_place);
  void LeaveNet();

  // An external input of the net that is being read.
  void Declare(GraphId graph, std::string_view name);
  // Each gives the invalid id for an empty name.
  ValueId Read(std::string_view name);
  ValueId ReadOutput(std::string_view name);
  // For a name that an operator uses in some way of its own.
  ValueId Mention(std::string_view name);
  void Write(ValueId value);

  void TieVersions(NameId name);
  void Pin(NameId name);
  // Pins a name that an operator uses, whether or not a blob has it yet.
  void Imply(std::string_view name);
  // For a net that may load any blob from a database.
  void PinInputs() { pins_inputs_ = true; }

  // Call it once, after the last net.
  void Finish();
  ValueId Latest(NameId name) const;

 private:
  ValueId AddStandIn(NameId name, bool is_input);

  Module& module_;
  internal::ScopedNames<ValueId> visible_ = internal::ScopedNames<ValueId>(0);
  IdVector<NameId, ValueId> stand_ins_;  // For reads that found no write.
  IdVector<NameId, bool> is_tied_;
  IdVector<NameId, bool> is_pinned_;
  std::vector<NameId> implied_;
  std::vector<bool> in_place_;  // For each open net, with those around it.
  bool pins_inputs_ = false;
};

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_BLOBS_H_
