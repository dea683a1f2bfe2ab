#include "namekeep/passes/report/interface_names.h"

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"

namespace namekeep::internal {

InterfaceNames::InterfaceNames(const Module& module) {
  const auto add = [&](std::string_view role, auto id, UseId place = UseId()) {
    if (id.valid() && module.name_id(id).valid()) {
      ends_.emplace_back(role, Holder(id), module.name_id(id), place);
    }
  };
  for (const GraphId graph : module.root_graphs()) {
    if (!module.is_entry(graph)) continue;
    for (const ValueId input : module.inputs(graph)) {
      if (!module.data(input).valid() ||
          !module.rules().initializers_are_inputs) {
        add("input", input);
      }
    }
    for (const UseId place : module.output_uses(graph)) {
      add("output", module.value(place), place);
    }
  }
  constexpr std::array<std::string_view, 3> kRoles = {
      "signature", "signature's input", "signature's output"};
  for (const SignatureId id : module.signatures()) {
    add(kRoles[static_cast<size_t>(module.role(id))], id);
  }
}

std::string InterfaceNames::FirstLost(const InterfaceNames& later,
                                      const NameMap& renames,
                                      const NameTable& names) const {
  if (ends_ == later.ends_) return "";
  absl::flat_hash_set<std::pair<std::string_view, NameId>> present;
  absl::flat_hash_map<std::pair<std::string_view, Holder>, NameId> names_now;
  absl::flat_hash_set<std::pair<std::string_view, Holder>> earlier;
  for (const auto& [role, holder, name, place] : ends_) {
    earlier.emplace(role, holder);
  }
  // An output that was replaced may since have become another output.
  absl::flat_hash_set<std::pair<UseId, NameId>> handed_over;
  for (const auto& [role, holder, name, place] : later.ends_) {
    present.emplace(role, name);
    names_now[{role, holder}] = name;
    if (place.valid() && !earlier.contains({role, holder})) {
      handed_over.emplace(place, name);
    }
  }
  IdVector<NameId, bool> is_renamed(names.size());
  for (const Rename& rename : renames) {
    if (is_renamed.contains(rename.from) &&
        (rename.holder.value().valid() || rename.holder.signature().valid())) {
      is_renamed[rename.from] = true;
    }
  }
  for (const auto& [role, holder, name, place] : ends_) {
    if (handed_over.contains({place, name})) continue;
    const auto now = names_now.find({role, holder});
    const bool is_kept = now != names_now.end()
                             ? now->second == name
                             : present.contains({role, name});
    if (!is_kept && !is_renamed[name]) {
      return absl::StrCat("the ", role, " ", Quote(names.text(name)));
    }
  }
  return "";
}

}  // namespace namekeep::internal
