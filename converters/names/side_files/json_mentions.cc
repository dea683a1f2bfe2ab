#include "namekeep/converters/names/side_files/json_mentions.h"

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_cursor.h"

namespace namekeep::name_files {
namespace {

class Finder {
 public:
  explicit Finder(std::string_view text) : json_(text) {}

  absl::StatusOr<Mentions> Find(std::string_view format, bool has_class) && {
    if (format == kList) {
      ReadList(std::nullopt);
    } else if (format == kAimet) {
      json_.ForEachMember([&](const file::JsonString& key) {
        if (IsAimetTable(key.text)) ReadEncodings();
        if (key.text == "excluded_layers" && json_.Peek() == '[') {
          ReadList(HolderKind::kNode);
        }
      });
    } else if (has_class) {
      json_.ForEachMember([&](const file::JsonString& key) {
        if (key.text == "data") ReadKeys();
      });
    } else {
      ReadKeys();
    }
    NK_RETURN_IF_ERROR(json_.Finish());
    return Mentions{format, std::move(found_)};
  }

  static bool IsAimetTable(std::string_view key) {
    return key == "activation_encodings" || key == "param_encodings" ||
           key == "encodings";
  }

 private:
  void Add(file::JsonString name, std::optional<HolderKind> kind, int table) {
    found_.push_back({std::move(name.text), name.source, Mention::kJson,
                      name.line, kind, table});
  }

  void ReadList(std::optional<HolderKind> kind) {
    json_.ForEachItem([&] { Add(json_.ReadString(), kind, 0); });
  }

  void ReadKeys() {
    ++table_;
    json_.ForEachMember([&](file::JsonString key) {
      Add(std::move(key), HolderKind::kValue, table_);
    });
  }

  // Keyed by name up to version 0.6.1; from 1.0.0 a list.
  void ReadEncodings() {
    if (json_.Peek() == '{') return ReadKeys();
    ++table_;
    json_.ForEachItem([&] {
      const size_t count = found_.size();
      json_.ForEachMember([&](const file::JsonString& key) {
        if (key.text == "name") {
          Add(json_.ReadString(), HolderKind::kValue, table_);
        }
      });
      if (found_.size() == count) json_.Fail(R"(an encoding has no "name")");
    });
  }

  file::JsonCursor json_;
  int table_ = 0;
  std::vector<Mention> found_;
};

// What the members of the outermost object are like.
struct Outline {
  bool has_activations_or_parameters = false;
  bool has_encodings = false;
  bool has_version = false;
  bool has_class = false;
  bool has_text = false;  // A string, or a list of them, which no table has.
};

absl::StatusOr<Outline> ReadOutline(std::string_view text) {
  Outline outline;
  file::JsonCursor json(text);
  json.ForEachMember([&](const file::JsonString& key) {
    const char first = json.Peek();
    outline.has_text |= first == '"';
    outline.has_version |= key.text == "version" && first == '"';
    outline.has_encodings |= key.text == "encodings";
    outline.has_activations_or_parameters |=
        key.text != "encodings" && Finder::IsAimetTable(key.text);
    if (key.text == "CLS" && first == '"') {
      outline.has_class = json.ReadString().text == "TensorsData";
    }
    if (first == '[') {
      json.ForEachItem([&] { outline.has_text |= json.Peek() == '"'; });
    }
  });
  NK_RETURN_IF_ERROR(json.Finish());
  return outline;
}

}  // namespace

absl::StatusOr<Mentions> FindJsonMentions(std::string_view text,
                                          std::string_view format) {
  if (format == kList ||
      (format.empty() && file::JsonCursor(text).Peek() == '[')) {
    return Finder(text).Find(kList, false);
  }
  NK_ASSIGN_OR_RETURN(const Outline outline, ReadOutline(text));
  const bool is_aimet = outline.has_activations_or_parameters ||
                        (outline.has_encodings && outline.has_version);
  if (format == kAimet && !is_aimet) {
    return absl::InvalidArgumentError(
        R"(these are not AIMET encodings: there is no "activation_encodings" or "encodings")");
  }
  if (format.empty() && !is_aimet && !outline.has_class && outline.has_text) {
    return InvalidArgument(
        "this JSON is neither AIMET encodings, nor an onnxruntime calibration "
        "table, nor a list of names; "
        "if its outermost keys are the names, use " +
        CiteOption("format", "onnxruntime") + ", and for a list at some key " +
        CiteOption("key", "KEY"));
  }
  if (format.empty()) format = is_aimet ? kAimet : kOnnxRuntime;
  return Finder(text).Find(format, outline.has_class);
}

}  // namespace namekeep::name_files
