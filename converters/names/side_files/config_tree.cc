#include "namekeep/converters/names/side_files/config_tree.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/text_file.h"
#include "namekeep/support/text/utf8.h"
#include "namekeep/support/wire/text_strings.h"
#include "yaml.h"

namespace namekeep::name_files {
namespace {

// A tree takes a hundred times the size of a dense text.
absl::Status CheckConfigSize(std::string_view text) {
  constexpr size_t kMaxConfigBytes = size_t{1} << 23;
  if (text.size() <= kMaxConfigBytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      "the configuration is larger than the limit of 8 MiB");
}

absl::Status TooDeep(size_t line) {
  return file::ErrorAt(
      line,
      absl::StrCat("this nests deeper than the limit of ", kMaxConfigDepth));
}

Mention MentionOf(std::string name, std::string_view source,
                  Mention::Syntax syntax, size_t line) {
  return {std::move(name), source, syntax, line, std::nullopt};
}

Mention MentionOf(file::JsonString string) {
  return MentionOf(std::move(string.text), string.source, Mention::kJson,
                   string.line);
}

// The cursor bounds the depth.
ConfigNode ReadJsonValue(file::JsonCursor& json) {
  ConfigNode node;
  const char first = json.Peek();
  node.text.line = json.line();
  if (first == '"') {
    node.kind = ConfigNode::kString;
    node.text = MentionOf(json.ReadString());
  } else if (first == '[') {
    node.kind = ConfigNode::kArray;
    json.ForEachItem([&] { node.children.push_back(ReadJsonValue(json)); });
  } else if (first == '{') {
    node.kind = ConfigNode::kObject;
    node.text.source = json.token();
    json.ForEachMember([&](file::JsonString key) {
      node.children.emplace_back(ReadJsonValue(json)).key =
          MentionOf(std::move(key));
    });
  }
  return node;
}

class YamlReader {
 public:
  // The fence of pasted Markdown becomes a comment.
  explicit YamlReader(std::string_view text)
      : text_(text),
        unfenced_(absl::StrReplaceAll(text, {{"\n```", "\n###"}})) {
    if (absl::StartsWith(unfenced_, "```")) unfenced_.front() = '#';
    yaml_parser_initialize(&parser_);
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(
        &parser_, reinterpret_cast<const unsigned char*>(unfenced_.data()),
        unfenced_.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  absl::StatusOr<ConfigNode> ReadAll() {
    ConfigNode documents;
    documents.kind = ConfigNode::kArray;
    while (event_.type != YAML_STREAM_END_EVENT) {
      NK_RETURN_IF_ERROR(Advance());
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      NK_RETURN_IF_ERROR(Advance());
      NK_ASSIGN_OR_RETURN(documents.children.emplace_back(), ReadValue(0));
    }
    return documents;
  }

 private:
  absl::Status Advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return absl::OkStatus();
    const std::string_view before = text_.substr(0, parser_.problem_offset);
    return file::ErrorAt(
        1 + (parser_.error == YAML_READER_ERROR
                 ? static_cast<size_t>(
                       std::count(before.begin(), before.end(), '\n'))
                 : parser_.problem_mark.line),
        absl::StrCat("the YAML is not valid: ", parser_.problem != nullptr
                                                    ? parser_.problem
                                                    : "no memory"));
  }

  // A mark counts characters, and none comes before an earlier one.
  size_t OffsetOf(const yaml_mark_t& mark) {
    for (; characters_ < mark.index && offset_ < text_.size(); ++characters_) {
      offset_ +=
          std::max<size_t>(internal::DecodeUtf8(text_.substr(offset_)).size, 1);
    }
    return offset_;
  }

  void ReadScalar(ConfigNode& node) {
    const auto& scalar = event_.data.scalar;
    const size_t start = OffsetOf(event_.start_mark);
    std::string_view source =
        text_.substr(start, OffsetOf(event_.end_mark) - start);
    for (const void* property : {scalar.anchor, scalar.tag}) {
      if (property == nullptr) continue;
      source = absl::StripLeadingAsciiWhitespace(source.substr(
          std::min(source.find_first_of(" \t\r\n"), source.size())));
    }
    const bool is_null = source.empty() || source == "null" || source == "~";
    if (is_null) return;
    if (scalar.style >= YAML_LITERAL_SCALAR_STYLE) {
      node.kind = ConfigNode::kBlock;
      file::TakeLine(source);  // Its header.
      node.text = MentionOf(std::string(source), source, Mention::kYamlBlock,
                            node.text.line + 1);
      return;
    }
    node.kind = ConfigNode::kString;
    node.text =
        MentionOf({reinterpret_cast<const char*>(scalar.value), scalar.length},
                  source, Mention::kYaml, node.text.line);
  }

  // From the present event to the last of that value.
  absl::StatusOr<ConfigNode> ReadValue(int depth) {
    ConfigNode node;
    node.text.line = event_.start_mark.line + 1;
    if (depth > kMaxConfigDepth) return TooDeep(node.text.line);
    if (event_.type == YAML_SCALAR_EVENT) ReadScalar(node);
    if (event_.type == YAML_ALIAS_EVENT) node.text.name = "an alias";
    const bool is_object = event_.type == YAML_MAPPING_START_EVENT;
    if (!is_object && event_.type != YAML_SEQUENCE_START_EVENT) return node;
    node.kind = is_object ? ConfigNode::kObject : ConfigNode::kArray;
    while (true) {
      NK_RETURN_IF_ERROR(Advance());
      if (event_.type == YAML_MAPPING_END_EVENT ||
          event_.type == YAML_SEQUENCE_END_EVENT) {
        return node;
      }
      ConfigNode key;
      if (is_object) {
        NK_ASSIGN_OR_RETURN(key, ReadValue(depth + 1));
        NK_RETURN_IF_ERROR(Advance());
      }
      NK_ASSIGN_OR_RETURN(node.children.emplace_back(), ReadValue(depth + 1));
      if (key.kind == ConfigNode::kString) {
        node.children.back().key = std::move(key.text);
      }
    }
  }

  std::string_view text_;
  std::string unfenced_;
  yaml_parser_t parser_ = {};
  yaml_event_t event_ = {};
  size_t characters_ = 0;
  size_t offset_ = 0;
};

class ProtoTextReader {
 public:
  explicit ProtoTextReader(std::string_view text) : rest_(text) {}

  // Up to `closer`, which is NUL for the end of the text.
  absl::StatusOr<ConfigNode> ReadFields(char closer, int depth) {
    ConfigNode message;
    message.kind = ConfigNode::kObject;
    while (closer == '\0' ? (Peek(), !rest_.empty()) : !Take(closer)) {
      const std::string_view name = TakeWord();
      if (name.empty()) {
        return Unexpected(closer == '\0'
                              ? "a field's name"
                              : absl::StrCat("a field's name or \"",
                                             std::string(1, closer), "\""));
      }
      Take(':');
      NK_ASSIGN_OR_RETURN(message.children.emplace_back(),
                          ReadValue(depth + 1));
      message.children.back().key.name = name;
      if (!Take(',')) Take(';');
    }
    return message;
  }

 private:
  absl::StatusOr<ConfigNode> ReadValue(int depth) {
    if (depth > kMaxConfigDepth) return TooDeep(line_);
    if (Take('{')) return ReadFields('}', depth);
    if (Take('<')) return ReadFields('>', depth);
    ConfigNode node;
    if (Take('[')) {
      node.kind = ConfigNode::kArray;
      for (; !Take(']'); Take(',')) {
        NK_ASSIGN_OR_RETURN(node.children.emplace_back(), ReadValue(depth + 1));
      }
    } else if (wire::IsQuote(Peek())) {
      const std::string_view start = rest_;
      std::optional<std::string> text = wire::TakeStrings(rest_);
      if (!text.has_value()) {
        return file::ErrorAt(line_,
                             "a string is not closed, or has a bad escape");
      }
      const std::string_view source =
          start.substr(0, start.size() - rest_.size());
      node.kind = ConfigNode::kString;
      node.text =
          MentionOf(*std::move(text), source, Mention::kProtoText, line_);
      line_ +=
          static_cast<size_t>(std::count(source.begin(), source.end(), '\n'));
    } else if (TakeWord().empty()) {
      return Unexpected("a value");
    }
    return node;
  }

  // Passes blanks and comments.
  char Peek() {
    while (!rest_.empty()) {
      if (rest_.front() == '\n' || rest_.front() == '\r' ||
          file::IsComment(rest_, "#")) {
        file::TakeLine(rest_);
        ++line_;
      } else if (!absl::ConsumePrefix(&rest_, " ") &&
                 !absl::ConsumePrefix(&rest_, "\t") &&
                 !absl::ConsumePrefix(&rest_, "\u00A0")) {
        return rest_.front();
      }
    }
    return '\0';
  }

  bool Take(char c) {
    if (Peek() != c) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view TakeWord() {
    Peek();
    const auto* end = std::find_if_not(rest_.begin(), rest_.end(), [](char c) {
      return absl::ascii_isalnum(static_cast<unsigned char>(c)) ||
             absl::StrContains("_.+-", c);
    });
    const std::string_view word =
        rest_.substr(0, static_cast<size_t>(end - rest_.begin()));
    rest_.remove_prefix(word.size());
    return word;
  }

  absl::Status Unexpected(std::string_view wanted) const {
    constexpr size_t kShownBytes = 20;
    std::string_view ahead = internal::TruncateUtf8(rest_, kShownBytes);
    return file::ErrorAt(
        line_,
        absl::StrCat("expected ", wanted, " in the configuration, but found ",
                     ahead.empty() ? "the end of the file"
                                   : Quote(file::TakeLine(ahead))));
  }

  std::string_view rest_;
  size_t line_ = 1;
};

}  // namespace

absl::StatusOr<ConfigNode> ParseJsonTree(std::string_view text) {
  NK_RETURN_IF_ERROR(CheckConfigSize(text));
  file::JsonCursor json(text);
  ConfigNode root = ReadJsonValue(json);
  if (root.kind == ConfigNode::kOther) {
    json.Fail("expected a JSON object or list");
  }
  NK_RETURN_IF_ERROR(json.Finish());
  return root;
}

absl::StatusOr<ConfigNode> ParseYamlTree(std::string_view text) {
  NK_RETURN_IF_ERROR(CheckConfigSize(text));
  return YamlReader(text).ReadAll();
}

absl::StatusOr<ConfigNode> ParseProtoTree(std::string_view text) {
  NK_RETURN_IF_ERROR(CheckConfigSize(text));
  return ProtoTextReader(text).ReadFields('\0', 0);
}

}  // namespace namekeep::name_files
