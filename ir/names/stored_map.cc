#include "namekeep/ir/stored_map.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace namekeep {

StoredMap Reversed(StoredMap map) {
  std::vector<StoredRename>& renames = map.renames;
  renames.erase(
      std::remove_if(renames.begin(), renames.end(),
                     [](const StoredRename& each) { return each.merged; }),
      renames.end());
  for (StoredRename& rename : renames) {
    std::swap(rename.old_name, rename.new_name);
    std::swap(rename.old_nth, rename.new_nth);
  }
  map.losses.clear();
  for (StoredText& text : map.texts) std::swap(text.old_text, text.new_text);
  if (map.origin.has_value()) {
    std::swap(map.origin->old_wiring, map.origin->new_wiring);
    map.origin->new_names = 0;
  }
  for (StoredMap& member : map.members) member = Reversed(std::move(member));
  return map;
}

StoredMap Joined(std::vector<StoredMap> members) {
  StoredMap all = {{}, MapOrigin()};
  absl::flat_hash_set<
      std::tuple<std::optional<HolderKind>, std::string_view, std::string_view>>
      known;
  for (StoredMap& member : members) {
    for (const StoredRename& entry : member.renames) {
      if (known.emplace(entry.kind, entry.old_name, entry.new_name).second) {
        all.renames.push_back(entry);
      }
    }
    all.losses.insert(all.losses.end(), member.losses.begin(),
                      member.losses.end());
    for (const auto list :
         {&MapOrigin::unchanged_values, &MapOrigin::unchanged_nodes}) {
      std::vector<std::string>& joined = *all.origin.*list;
      for (std::string& name : std::exchange(*member.origin.*list, {})) {
        joined.push_back(std::move(name));
      }
    }
  }
  all.members = std::move(members);
  return all;
}

}  // namespace namekeep
