#include "namekeep/ir/stored_map.h"

#include <algorithm>
#include <utility>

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
  for (StoredText& text : map.texts) std::swap(text.old_text, text.new_text);
  if (map.origin.has_value()) {
    std::swap(map.origin->old_wiring, map.origin->new_wiring);
    map.origin->new_names = 0;
  }
  return map;
}

}  // namespace namekeep
