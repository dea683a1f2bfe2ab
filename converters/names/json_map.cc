#include "namekeep/converters/names/json_map.h"

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::name_files {
namespace {

constexpr std::string_view kFormat = "namekeep-name-map";
constexpr int kVersion = 1;

std::string ReadHex(file::JsonCursor& json) {
  std::string bytes;
  if (!absl::HexStringToBytes(json.ReadString().text, &bytes)) {
    json.Fail("expected pairs of hexadecimal digits");
  }
  return bytes;
}

uint32_t ReadNth(file::JsonCursor& json) {
  int32_t number = 0;
  if (!absl::SimpleAtoi(json.ReadWord(), &number) || number < 0) {
    json.Fail("expected a whole number from 0");
  }
  return static_cast<uint32_t>(number);
}

bool ReadBool(file::JsonCursor& json) {
  const std::string_view word = json.ReadWord();
  if (word != "true" && word != "false") json.Fail("expected true or false");
  return word == "true";
}

StoredRename ReadEntry(file::JsonCursor& json) {
  StoredRename entry;
  entry.line = json.line();
  int old_names = 0;
  int new_names = 0;
  json.ForEachMember([&](const file::JsonString& member) {
    const std::string& key = member.text;
    if (key == "kind") {
      const std::string kind = json.ReadString().text;
      entry.kind = internal::HolderKindNamed(kind);
      if (!entry.kind.has_value()) json.Fail("unknown kind " + Quote(kind));
    } else if (key == "old" || key == "old_hex") {
      entry.old_name = key == "old" ? json.ReadString().text : ReadHex(json);
      ++old_names;
    } else if (key == "new" || key == "new_hex") {
      entry.new_name = key == "new" ? json.ReadString().text : ReadHex(json);
      ++new_names;
    } else if (key == "old_nth") {
      entry.old_nth = ReadNth(json);
    } else if (key == "new_nth") {
      entry.new_nth = ReadNth(json);
    } else if (key == "in_function") {
      entry.in_function = ReadBool(json);
    } else if (key == "merged") {
      entry.merged = ReadBool(json);
    }
  });
  if (!entry.kind.has_value() || old_names != 1 || new_names != 1) {
    json.Fail(R"(an entry needs "kind", one "old" and one "new")");
  }
  return entry;
}

StoredText ReadText(file::JsonCursor& json) {
  StoredText text;
  json.ForEachMember([&](const file::JsonString& member) {
    const std::string& key = member.text;
    if (key == "sort") text.sort = json.ReadString().text;
    if (key == "place") text.place = json.ReadString().text;
    if (key == "old" || key == "old_hex") {
      text.old_text = key == "old" ? json.ReadString().text : ReadHex(json);
    }
    if (key == "new" || key == "new_hex") {
      text.new_text = key == "new" ? json.ReadString().text : ReadHex(json);
    }
  });
  return text;
}

void ReadNames(file::JsonCursor& json, std::vector<std::string>& names) {
  json.ForEachItem([&] {
    if (json.Peek() != '{') {
      names.push_back(json.ReadString().text);
      return;
    }
    json.ForEachMember([&](const file::JsonString& key) {
      if (key.text == "hex") names.push_back(ReadHex(json));
    });
  });
}

uint64_t ReadDigest(file::JsonCursor& json) {
  uint64_t digest = 0;
  if (!absl::SimpleHexAtoi(json.ReadString().text, &digest)) {
    json.Fail("expected a digest of 16 hexadecimal digits");
  }
  return digest;
}

absl::StatusOr<StoredMap> ParseRecorded(std::string_view text) {
  StoredMap map;
  MapOrigin& origin = map.origin.emplace();
  std::set<std::string> missing = {"renames", "old_wiring", "new_wiring"};
  file::JsonCursor json(text);
  json.ForEachMember([&](const file::JsonString& member) {
    const std::string& key = member.text;
    missing.erase(key);
    if (key == "renames") {
      json.ForEachItem([&] { map.renames.push_back(ReadEntry(json)); });
    }
    if (key == "texts") {
      json.ForEachItem([&] { map.texts.push_back(ReadText(json)); });
    }
    if (key == "old_wiring") origin.old_wiring = ReadDigest(json);
    if (key == "new_wiring") origin.new_wiring = ReadDigest(json);
    if (key == "new_names") origin.new_names = ReadDigest(json);
    if (key == "unchanged_values") ReadNames(json, origin.unchanged_values);
    if (key == "unchanged_nodes") ReadNames(json, origin.unchanged_nodes);
  });
  if (!missing.empty()) {
    json.Fail(absl::StrCat("the map has no ", Quote(*missing.begin())));
  }
  NK_RETURN_IF_ERROR(json.Finish());
  return map;
}

absl::StatusOr<StoredMap> ParseFlat(std::string_view text) {
  StoredMap map;
  file::JsonCursor json(text);
  json.ForEachMember([&](file::JsonString key) {
    if (json.Peek() != '"') {
      return json.Fail(absl::StrCat(
          "the new name of ", Quote(key.text),
          R"( is not a string; a map is {"OLD": "NEW", ...}, or what --map-out writes)"));
    }
    StoredRename& entry = map.renames.emplace_back();
    entry.line = key.line;
    entry.old_name = std::move(key.text);
    entry.new_name = json.ReadString().text;
  });
  NK_RETURN_IF_ERROR(json.Finish());
  return map;
}

// As in `"old": "a"`, or `"old_hex": "ff"`.
std::string NameMember(std::string_view key, std::string_view name) {
  return internal::IsUtf8(name)
             ? absl::StrCat("\"", key, "\": ", file::JsonQuote(name))
             : absl::StrCat("\"", key, "_hex\": \"",
                            absl::BytesToHexString(name), "\"");
}

std::string EntryText(const StoredRename& entry) {
  std::string text = absl::StrCat(
      R"({"kind": ")", HolderKindName(entry.kind.value_or(HolderKind::kValue)),
      "\", ", NameMember("old", entry.old_name), ", ",
      NameMember("new", entry.new_name));
  if (entry.old_nth.has_value()) {
    absl::StrAppend(&text, R"(, "old_nth": )", *entry.old_nth);
  }
  if (entry.new_nth.has_value()) {
    absl::StrAppend(&text, R"(, "new_nth": )", *entry.new_nth);
  }
  if (entry.in_function) text += R"(, "in_function": true)";
  if (entry.merged) text += R"(, "merged": true)";
  return text + "}";
}

std::string TextEntry(const StoredText& text) {
  return absl::StrCat(
      R"({"sort": )", file::JsonQuote(text.sort),
      text.place.empty() ? "" : R"(, "place": )" + file::JsonQuote(text.place),
      ", ", NameMember("old", text.old_text), ", ",
      NameMember("new", text.new_text), "}");
}

std::string NameText(std::string_view name) {
  return internal::IsUtf8(name)
             ? file::JsonQuote(name)
             : absl::StrCat(R"({"hex": ")", absl::BytesToHexString(name),
                            "\"}");
}

}  // namespace

absl::StatusOr<StoredMap> ParseJsonMap(std::string_view text) {
  // A program that saved the file again may have moved these two to the end.
  bool is_recorded = false;
  std::string_view version;
  file::JsonCursor json(text);
  json.ForEachMember([&](const file::JsonString& key) {
    const char first = json.Peek();
    if (key.text == "format" && first == '"') {
      is_recorded = json.ReadString().text == kFormat;
    }
    if (key.text == "version" &&
        absl::ascii_isdigit(static_cast<unsigned char>(first))) {
      version = json.ReadWord();
    }
  });
  NK_RETURN_IF_ERROR(json.Finish());
  if (!is_recorded) return ParseFlat(text);
  double number = 0;
  if (!absl::SimpleAtod(version, &number) || number < 1) {
    return absl::InvalidArgumentError(
        R"(the map has no "version", which is a number from 1)");
  }
  if (number > kVersion) {
    return absl::UnimplementedError(
        absl::StrCat("the map has format version ", version,
                     ", but this namekeep reads only up to ", kVersion,
                     "; use a newer namekeep"));
  }
  return ParseRecorded(text);
}

void PrintJsonMap(const StoredMap& map,
                  absl::FunctionRef<void(std::string_view)> sink) {
  const auto print_list = [&](std::string_view key, const auto& items,
                              const auto& text_of) {
    sink(absl::StrCat(",\n  \"", key, "\": ["));
    for (const auto& item : items) {
      sink(&item == items.data() ? "\n    " : ",\n    ");
      sink(text_of(item));
    }
    sink(items.empty() ? "]" : "\n  ]");
  };
  const auto print_digest = [&](std::string_view key, uint64_t digest) {
    sink(absl::StrCat(",\n  \"", key, "\": \"",
                      absl::Hex(digest, absl::kZeroPad16), "\""));
  };
  sink(absl::StrCat("{\n  \"format\": \"", kFormat,
                    "\",\n  \"version\": ", kVersion));
  print_digest("old_wiring", map.origin->old_wiring);
  print_digest("new_wiring", map.origin->new_wiring);
  print_digest("new_names", map.origin->new_names);
  print_list("renames", map.renames, EntryText);
  if (!map.texts.empty()) print_list("texts", map.texts, TextEntry);
  print_list("unchanged_values", map.origin->unchanged_values, NameText);
  print_list("unchanged_nodes", map.origin->unchanged_nodes, NameText);
  sink("\n}\n");
}

}  // namespace namekeep::name_files
