#include "namekeep/ir/map_recorder.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/namesakes.h"
#include "namekeep/ir/names/packed_renames.h"
#include "namekeep/ir/names/stored_texts.h"
#include "namekeep/ir/names/wiring.h"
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

bool IsInFunction(const Module& module, GraphId graph) {
  return module.role(module.root_graph(graph)) == GraphRole::kFunction;
}

internal::Roster FormerRoster(const NameHistory& history,
                              const internal::Wiring& wiring) {
  return [&](HolderKind kind, internal::RosterVisit visit) {
    for (const auto& [index, graph] : wiring.order[kind]) {
      if (const std::optional<NameId> name = history.OldName({kind, index})) {
        visit({kind, index}, graph, *name);
      }
    }
  };
}

class MapMaker {
 public:
  MapMaker(const Module& module, const NameHistory& history,
           const internal::Roster& former)
      : module_(module), history_(history), former_(former) {
    packed_->names = &module.names();
    map_.packed = packed_;
    map_.origin.emplace();
  }

  StoredMap Run() && {
    size_t renamed = 0;
    history_.ForEach([&](const FormerName& name) {
      if (name.fate == NameFate::kKept || name.fate == NameFate::kRenamed) {
        origins_.Set(name.bearer, name.holder.index() + 1);
        renamed += name.fate == NameFate::kRenamed ? 1 : 0;
      } else if (name.name.valid()) {
        AddLoss(name);
      }
    });
    packed_->entries.reserve(renamed);
    for (const HolderKind kind : internal::kHolderKinds) AddSurvivors(kind);
    return std::move(map_);
  }

 private:
  void AddLoss(const FormerName& name) {
    const HolderKind kind = name.holder.kind();
    if (!std::exchange(has_losses_[kind], true) &&
        kind != HolderKind::kFunction) {
      former_(kind, [&](Holder holder, GraphId graph, NameId /*name*/) {
        if (IsInFunction(module_, graph)) was_private_.Set(holder, true);
      });
    }
    const NameTable& names = module_.names();
    map_.losses.push_back(
        {kind, std::string(names.text(name.name)),
         std::string(names.text(name.new_name)),
         std::string(name.fate == NameFate::kGone ? module_.eraser(name.bearer)
                                                  : ""),
         was_private_.Get(name.holder),
         name.name != name.new_name && after_.Count(kind, name.name) > 0});
  }

  void AddSurvivors(HolderKind kind) {
    const bool lists_unchanged =
        kind == HolderKind::kValue || kind == HolderKind::kNode;
    std::vector<std::string>& unchanged = kind == HolderKind::kValue
                                              ? map_.origin->unchanged_values
                                              : map_.origin->unchanged_nodes;
    IdVector<NameId, bool> listed(module_.names().size());
    internal::ForEachHolder(module_, kind, [&](Holder holder, GraphId graph) {
      if (origins_.Get(holder) == 0) return;
      const Holder origin(kind, origins_.Get(holder) - 1);
      const bool in_function = IsInFunction(module_, graph);
      const NameId old_name = *history_.OldName(origin);
      const NameId name = internal::NameOf(module_, holder);
      if (old_name != name) {
        packed_->entries.push_back({old_name, name,
                                    NthIfShared(before_, origin, old_name),
                                    NthIfShared(after_, holder, name), 0, kind,
                                    in_function, after_.IsMerged(holder)});
      } else if (lists_unchanged && name.valid() && !in_function &&
                 !listed[name]) {
        listed[name] = true;
        unchanged.emplace_back(module_.names().text(name));
      }
    });
  }

  const Module& module_;
  const NameHistory& history_;
  const internal::Roster& former_;
  const Namesakes before_{former_};
  const Namesakes after_{internal::RosterOf(module_)};
  // For each holder, the index of the one whose name it carries, from 1.
  internal::HolderTable<uint32_t> origins_;
  internal::ByKind<bool> has_losses_;
  internal::HolderTable<bool> was_private_;
  const std::shared_ptr<internal::PackedRenames> packed_ =
      std::make_shared<internal::PackedRenames>();
  StoredMap map_;
};

}  // namespace

MapRecorder::MapRecorder(const Module& module)
    : module_(module),
      history_(module),
      wiring_(internal::Wiring::Await(module)),
      old_name_count_(module.names().size()),
      old_texts_(module.text_edits()) {}

StoredMap MapRecorder::Finish(const NameMap& /*reported*/) const {
  return internal::Unpacked(FinishPacked());
}

StoredMap MapRecorder::FinishPacked() const {
  wiring_->Fill(module_);
  auto digests = internal::InBackground(module_.names().size(), [this] {
    return std::pair(internal::NamesDigest(module_),
                     internal::WiringDigest(module_));
  });
  const internal::Roster former = FormerRoster(history_, *wiring_);
  StoredMap map = MapMaker(module_, history_, former).Run();
  map.texts = internal::RecordTexts(module_, old_texts_);
  map.origin->old_wiring = wiring_->digest;
  std::tie(map.origin->new_names, map.origin->new_wiring) = digests.get();
  return map;
}

uint64_t MapRecorder::OldNamesDigest() const {
  wiring_->Fill(module_);
  return internal::NamesDigest(module_.names(),
                               FormerRoster(history_, *wiring_));
}

}  // namespace namekeep
