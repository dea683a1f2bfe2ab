#include "namekeep/converters/names/side_files/other_strings.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::name_files {
namespace {

// At the top, such a key as "input" is most likely the configuration's own.
bool IsPlainWord(std::string_view key) {
  return std::all_of(key.begin(), key.end(), absl::ascii_islower);
}

// An entry of a map in protobuf's text goes by its key. Null for anything else.
const Mention* KeyOfEntry(const ConfigNode& node) {
  for (const ConfigNode& child : node.children) {
    if (child.key.name == "key" && child.text.syntax == Mention::kProtoText) {
      return &child.text;
    }
  }
  return nullptr;
}

struct StringFinder {
  size_t StepTo(const std::string& key, size_t parent) {
    mentions.steps.push_back({key, parent});
    return mentions.steps.size() - 1;
  }

  // Returns whether it holds a known mention. The parsers have bounded the
  // depth.
  bool Search(const ConfigNode& node, size_t step) {
    const bool is_text =
        node.kind == ConfigNode::kString || node.kind == ConfigNode::kBlock;
    bool holds_known = is_text && known.contains(node.text.source.data());
    if (is_text && !holds_known) mentions.others.push_back({node.text, step});
    if (const Mention* key = KeyOfEntry(node)) step = StepTo(key->name, step);
    for (const ConfigNode& child : node.children) {
      const size_t next = node.kind == ConfigNode::kObject
                              ? StepTo(child.key.name, step)
                              : step;
      const bool leads_to_known =
          Search(child, next) || known.contains(child.key.source.data());
      holds_known |= leads_to_known;
      if (keys_too && !leads_to_known && !child.key.name.empty() &&
          (step > 0 || !IsPlainWord(child.key.name))) {
        mentions.others.push_back({child.key, next, /*is_key=*/true});
      }
    }
    return holds_known;
  }

  absl::flat_hash_set<const char*> known;
  bool keys_too;
  Mentions& mentions;
};

}  // namespace

void AddOtherStrings(const ConfigNode& root,
                     absl::flat_hash_set<const char*> of_other_models,
                     bool keys_too, Mentions& mentions) {
  StringFinder finder = {std::move(of_other_models), keys_too, mentions};
  for (const Mention& mention : mentions.all) {
    finder.known.insert(mention.source.data());
  }
  finder.Search(root, finder.StepTo("", 0));
}

std::string PathOf(const Mentions& mentions, const Mentions::Other& other) {
  // Many strings may lie below one key.
  constexpr size_t kMaxKeyBytes = 256;
  std::vector<std::string_view> keys;
  for (size_t step = other.step; step > 0; step = mentions.steps[step].parent) {
    keys.push_back(
        internal::TruncateUtf8(mentions.steps[step].key, kMaxKeyBytes));
  }
  return absl::StrJoin(keys.rbegin(), keys.rend(), ".");
}

}  // namespace namekeep::name_files
