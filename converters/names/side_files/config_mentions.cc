#include "namekeep/converters/names/side_files/config_mentions.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "namekeep/converters/names/side_files/genai_defaults.h"
#include "namekeep/converters/names/side_files/other_strings.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"
#include "namekeep/support/text/text_file.h"

namespace namekeep::name_files {
namespace {

using VisitNode = absl::FunctionRef<void(const ConfigNode&)>;

// A list stands for its items, and "*" for any key.
void ForEachAt(const ConfigNode& node, std::string_view path, VisitNode visit) {
  if (path.empty() && node.kind != ConfigNode::kArray) return visit(node);
  const std::string_view key = path.substr(0, path.find('.'));
  for (const ConfigNode& child : node.children) {
    if (node.kind == ConfigNode::kArray) {
      ForEachAt(child, path, visit);
    } else if (key == "*" || child.key.name == key) {
      ForEachAt(child, path.substr(std::min(key.size() + 1, path.size())),
                visit);
    }
  }
}

std::string StringAt(const ConfigNode& node, std::string_view path) {
  std::string text;
  ForEachAt(node, path,
            [&](const ConfigNode& found) { text = found.text.name; });
  return text;
}

struct ConfigPlace {
  std::string_view path;
  Mention::Role role;
  bool is_table = false;  // A name may stand there only once.
};

constexpr ConfigPlace kTritonPlaces[] = {
    {"input.name", Mention::kInput, true},
    {"output.name", Mention::kOutput, true},
    {"batch_input.target_name", Mention::kInput},
    {"batch_input.source_input", Mention::kInput},
    {"batch_output.target_name", Mention::kOutput},
    {"batch_output.source_input", Mention::kInput},
    {"sequence_batching.control_input.name", Mention::kInput},
    {"sequence_batching.state.input_name", Mention::kInput},
    {"sequence_batching.state.output_name", Mention::kOutput},
    {"model_warmup.inputs.key", Mention::kInput},
    {"optimization.cuda.graph_spec.input.key", Mention::kInput},
    {"optimization.cuda.graph_spec.graph_lower_bound.input.key",
     Mention::kInput},
};
constexpr ConfigPlace kStepPlaces[] = {
    {"input_map.key", Mention::kInput, true},
    {"output_map.key", Mention::kOutput, true}};
constexpr ConfigPlace kGenAiPlaces[] = {{"inputs.*", Mention::kInput},
                                        {"outputs.*", Mention::kOutput}};
constexpr ConfigPlace kPipelinePlaces[] = {{"inputs", Mention::kInput},
                                           {"outputs", Mention::kOutput}};
constexpr ConfigPlace kWirePlaces[] = {{"input_map.value", Mention::kAny},
                                       {"output_map.value", Mention::kAny}};

class MentionCollector {
 public:
  MentionCollector(std::string_view format, absl::Span<const std::string> keys)
      : found_{format, {}}, keys_(keys) {}

  // The names that follow are that model's.
  void BeginModel(std::string key, std::string file) {
    if (offered_.empty() || offered_.back() != Quote(key)) {
      offered_.push_back(Quote(key));
    }
    is_wanted_ = IsWanted(key);
    if (is_wanted_) found_.models.push_back({std::move(key), std::move(file)});
  }
  // Those that follow are no model's.
  void EndModel() { is_wanted_ = false; }

  void AddAll(const ConfigNode& node, absl::Span<const ConfigPlace> places) {
    for (const ConfigPlace& place : places) {
      ++table_;
      ForEachAt(node, place.path, [&](const ConfigNode& found) {
        if (found.kind == ConfigNode::kString) Add(found.text, place);
      });
    }
  }

  void Add(const Mention& name, const ConfigPlace& place) {
    if (!is_wanted_) of_other_models_.insert(name.source.data());
    if (is_wanted_ && !name.name.empty()) found_.all.push_back(At(name, place));
  }

  // For the model that was begun last, which stands at `part`.
  void AddDefaultsOf(const ConfigNode& part) {
    const absl::Span<const GenAiDefault> rows = GenAiDefaultsOf(part.key.name);
    bool has_file = part.key.name == "decoder";
    for (const std::string_view key : {"filename", "pipeline"}) {
      ForEachAt(part, key, [&](const ConfigNode&) { has_file = true; });
    }
    for (const GenAiDefault& row : rows) {
      if (!(row.group.empty() ? IsWanted("decoder") : is_wanted_ && has_file)) {
        continue;
      }
      const ConfigNode* holder = &part;
      ForEachAt(part, row.group, [&](const ConfigNode& group) {
        if (group.kind == ConfigNode::kObject) holder = &group;
      });
      const bool has_group = row.group.empty() || holder != &part;
      if (has_group && !StringAt(*holder, row.key).empty()) continue;
      const Mention assumed = {std::string(row.name), holder->text.source,
                               Mention::kVerbatim, holder->key.line,
                               std::nullopt};
      found_.defaults.push_back(
          {At(assumed,
              {"", row.group == "inputs" ? Mention::kInput : Mention::kOutput}),
           part.key.name, row.group, row.key, has_group,
           holder->children.empty(), InputsAt(part, rows, row.asked_with)});
    }
  }

  absl::StatusOr<Mentions> Finish(const ConfigNode& root) && {
    for (const std::string& key : keys_) {
      if (std::count(offered_.begin(), offered_.end(), Quote(key)) > 0) {
        continue;
      }
      return NotFound(
          "the configuration has no model ", Quote(key), "; ",
          offered_.empty()
              ? "it is of one model, and needs no " + CiteOption("key")
              : "it has " + absl::StrJoin(offered_, ", "));
    }
    AddOtherStrings(root, std::move(of_other_models_), /*keys_too=*/false,
                    found_);
    return std::move(found_);
  }

 private:
  bool IsWanted(std::string_view key) const {
    return keys_.empty() || std::count(keys_.begin(), keys_.end(), key) > 0;
  }

  Mention At(Mention name, const ConfigPlace& place) const {
    name.kind = HolderKind::kValue;
    name.role = place.role;
    name.table = place.is_table ? table_ : 0;
    name.is_pattern =
        found_.format == kGenAi && absl::StrContains(name.name, "%d");
    name.model = std::max<size_t>(found_.models.size(), 1) - 1;
    return name;
  }

  // What the inputs with those keys are called, by the file or by default.
  std::vector<Mention> InputsAt(const ConfigNode& part,
                                absl::Span<const GenAiDefault> rows,
                                absl::Span<const std::string_view> keys) const {
    std::vector<Mention> inputs;
    for (const GenAiDefault& row : rows) {
      if (row.group != "inputs" ||
          std::count(keys.begin(), keys.end(), row.key) == 0) {
        continue;
      }
      Mention input;
      input.name = StringAt(part, absl::StrCat("inputs.", row.key));
      if (input.name.empty()) input.name = row.name;
      inputs.push_back(At(input, {"", Mention::kInput}));
    }
    return inputs;
  }

  Mentions found_;
  absl::flat_hash_set<const char*> of_other_models_;
  bool is_wanted_ = true;
  absl::Span<const std::string> keys_;
  std::vector<std::string> offered_;
  int table_ = 0;
};

// The values whose paths end with a key, by their whole paths.
class KeyFinder {
 public:
  explicit KeyFinder(std::string_view key) : key_(key), nearest_(key) {}

  absl::StatusOr<std::vector<const ConfigNode*>> Find(
      const ConfigNode& root) && {
    Search(root);
    if (const auto whole = found_.find(std::string(key_));
        whole != found_.end()) {
      return whole->second;
    }
    if (found_.size() == 1) return found_.begin()->second;
    if (found_.empty()) {
      return absl::NotFoundError(absl::StrCat("the configuration has no key ",
                                              Quote(key_),
                                              nearest_.Suggestion("").text));
    }
    return absl::InvalidArgumentError(absl::StrCat(
        "the key ", Quote(key_), " may be ", Quote(found_.begin()->first),
        " or ", Quote(found_.rbegin()->first), "; give its whole path"));
  }

 private:
  void Search(const ConfigNode& node) {
    // Paths are only compared and shown, so a long one need not be whole.
    constexpr size_t kMaxPathBytes = 1024;
    const size_t length = path_.size();
    for (const ConfigNode& child : node.children) {
      if (node.kind == ConfigNode::kObject) {
        absl::StrAppend(&path_, length > 0 ? "." : "", child.key.name);
        const size_t tail =
            path_.rfind('.', length) == std::string::npos ? 0 : length + 1;
        if (path_.size() <= kMaxPathBytes) {
          nearest_.Offer(absl::StrContains(key_, '.') ? path_
                                                      : path_.substr(tail));
          if (path_ == key_ || absl::EndsWith(path_, absl::StrCat(".", key_))) {
            found_[path_].push_back(&child);
          }
        }
      }
      if (path_.size() <= kMaxPathBytes) Search(child);
      path_.resize(length);
    }
  }

  std::string_view key_;
  internal::NearestNames nearest_;
  std::string path_;
  std::map<std::string, std::vector<const ConfigNode*>> found_;
};

absl::Status AddNamesIn(const ConfigNode& value, std::string_view key,
                        int table, std::vector<Mention>& names) {
  const auto refuse = [&](const ConfigNode& node) {
    return file::ErrorAt(
        node.text.line,
        node.text.name.empty() || node.kind == ConfigNode::kBlock
            ? absl::StrCat("the key ", Quote(key),
                           " holds something other than names")
            : absl::StrCat("the key ", Quote(key), " holds ", node.text.name,
                           "; give the key of its anchor"));
  };
  if (value.kind == ConfigNode::kString) names.push_back(value.text);
  if (value.kind == ConfigNode::kBlock) {
    return file::ErrorAt(value.key.line,
                         absl::StrCat("the key ", Quote(key),
                                      " holds a block of text, and no list"));
  }
  if (value.kind == ConfigNode::kOther && !value.text.name.empty()) {
    return refuse(value);
  }
  for (const ConfigNode& child : value.children) {
    if (value.kind == ConfigNode::kArray) {
      if (child.kind != ConfigNode::kString) return refuse(child);
      names.push_back(child.text);
    } else if (!child.key.source.empty()) {
      names.emplace_back(child.key).table = table;
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Mentions> FindTritonMentions(
    const ConfigNode& root, absl::Span<const std::string> keys) {
  MentionCollector collector(kTriton, keys);
  ForEachAt(root, "ensemble_scheduling.step", [&](const ConfigNode& step) {
    collector.BeginModel(StringAt(step, "model_name"), "");
    collector.AddAll(step, kStepPlaces);
    collector.EndModel();
    collector.AddAll(step, kWirePlaces);
  });
  // An ensemble's own inputs and outputs are, like its wires, no model's names.
  collector.AddAll(root, kTritonPlaces);
  return std::move(collector).Finish(root);
}

absl::StatusOr<Mentions> FindGenAiMentions(const ConfigNode& root,
                                           absl::Span<const std::string> keys) {
  MentionCollector collector(kGenAi, keys);
  bool has_model = false;
  ForEachAt(root, "model.*", [&](const ConfigNode& part) {
    if (part.kind != ConfigNode::kObject) return;
    has_model = true;
    collector.BeginModel(part.key.name, StringAt(part, "filename"));
    collector.AddAll(part, kGenAiPlaces);
    collector.AddDefaultsOf(part);
    ForEachAt(part, "pipeline.*", [&](const ConfigNode& stage) {
      collector.BeginModel(part.key.name, StringAt(stage, "filename"));
      collector.AddAll(stage, kPipelinePlaces);
      ForEachAt(stage, "output_names_forwarder.*",
                [&](const ConfigNode& forwarded) {
                  collector.Add(forwarded.key, {"", Mention::kOutput});
                  if (forwarded.kind == ConfigNode::kString) {
                    collector.Add(forwarded.text, {"", Mention::kInput});
                  }
                });
    });
  });
  if (has_model) return std::move(collector).Finish(root);
  return absl::InvalidArgumentError(
      R"(this is no genai_config.json: it has no "model" with a "decoder")");
}

absl::StatusOr<Mentions> FindMentionsAtKeys(const ConfigNode& root,
                                            absl::Span<const std::string> keys,
                                            std::string_view format) {
  Mentions mentions = {format, {}};
  int table = 0;
  for (const std::string& key : keys) {
    NK_ASSIGN_OR_RETURN(const std::vector<const ConfigNode*> values,
                        KeyFinder(key).Find(root));
    for (const ConfigNode* value : values) {
      NK_RETURN_IF_ERROR(AddNamesIn(*value, key, ++table, mentions.all));
    }
  }
  AddOtherStrings(root, {}, /*keys_too=*/true, mentions);
  return mentions;
}

}  // namespace namekeep::name_files
