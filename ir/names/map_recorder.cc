#include "namekeep/ir/map_recorder.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/namesakes.h"
#include "namekeep/ir/names/stored_texts.h"

namespace namekeep {
namespace {

using internal::Namesakes;

std::optional<uint32_t> NthIfShared(const Namesakes& namesakes, Holder holder,
                                    NameId name) {
  // An entry without a number would be for all the unnamed.
  if (name.valid() && namesakes.Count(holder.kind(), name) == 1) {
    return std::nullopt;
  }
  return namesakes.Nth(holder);
}

}  // namespace

struct MapRecorder::Before {
  Namesakes namesakes;
  uint64_t wiring;
  TextEdits texts;
};

MapRecorder::MapRecorder(const Module& module, const Module& before)
    : module_(module),
      before_(std::make_unique<Before>(Before{Namesakes(before),
                                              internal::WiringDigest(before),
                                              before.text_edits()})) {}

MapRecorder::~MapRecorder() = default;

StoredMap MapRecorder::Finish(const NameMap& renames) const {
  internal::HolderTable<const Rename*> changes;
  for (const Rename& rename : renames) changes.Set(rename.holder, &rename);
  const Namesakes after(module_);

  StoredMap map;
  map.renames.reserve(renames.size());
  map.texts = internal::RecordTexts(module_, before_->texts);
  MapOrigin& origin = map.origin.emplace();
  origin.old_wiring = before_->wiring;
  origin.new_wiring = internal::WiringDigest(module_);
  origin.new_names = internal::NamesDigest(module_);
  for (const HolderKind kind : internal::kHolderKinds) {
    const bool lists_unchanged =
        kind == HolderKind::kValue || kind == HolderKind::kNode;
    std::vector<std::string>& unchanged = kind == HolderKind::kValue
                                              ? origin.unchanged_values
                                              : origin.unchanged_nodes;
    IdVector<NameId, bool> listed(module_.names().size());
    internal::ForEachHolder(module_, kind, [&](Holder holder, GraphId graph) {
      if (!before_->namesakes.Knows(holder)) return;
      const bool in_function =
          module_.role(module_.root_graph(graph)) == GraphRole::kFunction;
      const NameId name = internal::NameOf(module_, holder);
      if (const Rename* change = changes.Get(holder)) {
        StoredRename& entry = map.renames.emplace_back();
        entry.kind = kind;
        entry.old_name = module_.names().text(change->from);
        entry.new_name = module_.names().text(name);
        entry.old_nth = NthIfShared(before_->namesakes, holder, change->from);
        entry.new_nth = NthIfShared(after, holder, name);
        entry.in_function = in_function;
        entry.merged = after.IsMerged(holder);
      } else if (lists_unchanged && name.valid() && !in_function &&
                 !listed[name]) {
        listed[name] = true;
        unchanged.emplace_back(module_.names().text(name));
      }
    });
  }
  return map;
}

}  // namespace namekeep
