#include "namekeep/converters/netdef/blobs.h"

#include <utility>

#include "namekeep/ir/naming_rules.h"

namespace namekeep::netdef_format {

void Blobs::EnterNet(bool runs_in_place) {
  visible_.EnterScope();
  in_place_.push_back(runs_in_place && (in_place_.empty() || in_place_.back()));
}

void Blobs::LeaveNet() {
  visible_.LeaveScope();
  in_place_.pop_back();
}

void Blobs::TieVersions(NameId name) {
  if (name.valid()) is_tied_.Grow(name) = true;
}

void Blobs::Pin(NameId name) {
  TieVersions(name);
  if (name.valid()) is_pinned_.Grow(name) = true;
}

void Blobs::Imply(std::string_view name) {
  if (!name.empty()) Pin(implied_.emplace_back(module_.names().Intern(name)));
}

ValueId Blobs::Latest(NameId name) const {
  const ValueId value = visible_.Get(name);
  return value.valid() ? value : stand_ins_.GetOrDefault(name);
}

ValueId Blobs::AddStandIn(NameId name, bool is_input) {
  const GraphId main = module_.main_graph();
  const ValueId value = is_input ? module_.AddInput(main, "")
                                 : module_.AddScratch(main, "", TypeId());
  if (is_input) module_.SetUndeclared(value);
  module_.SetName(value, name);
  TieVersions(name);
  return stand_ins_.Grow(name) = value;
}

void Blobs::Declare(GraphId graph, std::string_view name) {
  // A nested net's input is the outer blob, so that must be there.
  if (!in_place_.empty() && in_place_.back()) Read(name);
  const ValueId input = module_.AddInput(graph, name);
  TieVersions(module_.name_id(input));
  if (!name.empty()) visible_.Set(module_.name_id(input), input);
}

ValueId Blobs::Read(std::string_view name) {
  if (!in_place_.empty() && !in_place_.back()) return Mention(name);
  const NameId id = module_.names().Intern(name);
  const ValueId value = Latest(id);
  // If it is tied already, a nested net has written it.
  return value.valid() || !id.valid()
             ? value
             : AddStandIn(id, !is_tied_.GetOrDefault(id));
}

ValueId Blobs::ReadOutput(std::string_view name) {
  const NameId id = module_.names().Intern(name);
  if (!in_place_.empty() || !id.valid() || Latest(id).valid() ||
      is_tied_.GetOrDefault(id)) {
    return Read(name);
  }
  return stand_ins_.Grow(id) =
             module_.AddUndefinedValue(module_.main_graph(), id);
}

ValueId Blobs::Mention(std::string_view name) {
  const NameId id = module_.names().Intern(name);
  TieVersions(id);
  const ValueId value = Latest(id);
  return value.valid() || !id.valid() ? value
                                      : AddStandIn(id, /*is_input=*/false);
}

void Blobs::Write(ValueId value) {
  visible_.Set(module_.name_id(value), value);
  if (!in_place_.empty()) TieVersions(module_.name_id(value));
}

void Blobs::Finish() {
  if (pins_inputs_) {
    for (const ValueId input : module_.inputs(module_.main_graph())) {
      Pin(module_.name_id(input));
    }
    for (const ValueId scratch : module_.storage(module_.main_graph())) {
      Pin(module_.name_id(scratch));
    }
  }
  IdVector<NameId, ValueId> firsts(is_tied_.size());
  for (const ValueId value : module_.value_ids()) {
    const NameId name = module_.name_id(value);
    if (!is_tied_.GetOrDefault(name)) continue;
    if (!firsts[name].valid()) firsts[name] = value;
    module_.Tie(firsts[name], value);
    module_.SetPinned(value, is_pinned_.GetOrDefault(name));
  }
  NamingRules rules = module_.rules();
  for (const NameId name : implied_) {
    if (!firsts[name].valid()) {
      rules.implied_names.emplace_back(module_.names().text(name));
    }
  }
  module_.SetRules(std::move(rules));
}

}  // namespace namekeep::netdef_format
