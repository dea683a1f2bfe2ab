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
#include "namekeep/ir/names/packed_renames.h"
#include "namekeep/ir/names/stored_texts.h"
#include "namekeep/support/arrays/background.h"

namespace namekeep {
namespace {

using internal::Namesakes;

uint32_t NthIfShared(const Namesakes& namesakes, Holder holder, NameId name) {
  // An entry without a number would be for all the unnamed.
  if (name.valid() && namesakes.Count(holder.kind(), name) == 1) {
    return internal::kEveryHolder;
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
  return internal::Unpacked(FinishPacked(renames));
}

StoredMap MapRecorder::FinishPacked(const NameMap& renames) const {
  auto new_names = internal::InBackground(module_.names().size(), [this] {
    return internal::NamesDigest(module_);
  });
  internal::HolderTable<std::optional<NameId>> old_names;
  for (const Rename& rename : renames) {
    old_names.Set(rename.holder, rename.from);
  }
  const Namesakes after(module_);

  const auto packed = std::make_shared<internal::PackedRenames>();
  packed->names = &module_.names();
  packed->entries.reserve(renames.size());
  StoredMap map;
  map.packed = packed;
  map.texts = internal::RecordTexts(module_, before_->texts);
  MapOrigin& origin = map.origin.emplace();
  origin.old_wiring = before_->wiring;
  origin.new_wiring = internal::WiringDigest(module_);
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
      if (const std::optional<NameId> old_name = old_names.Get(holder)) {
        packed->entries.push_back(
            {*old_name, name,
             NthIfShared(before_->namesakes, holder, *old_name),
             NthIfShared(after, holder, name), 0, kind, in_function,
             after.IsMerged(holder)});
      } else if (lists_unchanged && name.valid() && !in_function &&
                 !listed[name]) {
        listed[name] = true;
        unchanged.emplace_back(module_.names().text(name));
      }
    });
  }
  origin.new_names = new_names.get();
  return map;
}

}  // namespace namekeep
