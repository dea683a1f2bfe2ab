#include "namekeep/converters/names/json_map.h"

#include <cstdint>
#include <future>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/packed_renames.h"
#include "namekeep/support/arrays/background.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/json_writer.h"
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

HolderKind ReadKind(file::JsonCursor& json, bool may_be_function) {
  const std::string_view text = json.ReadText();
  if (may_be_function && text == HolderKindName(HolderKind::kFunction)) {
    return HolderKind::kFunction;
  }
  const std::optional<HolderKind> kind = internal::HolderKindNamed(text);
  if (!kind.has_value()) json.Fail("unknown kind " + Quote(text));
  return kind.value_or(HolderKind::kValue);
}

// `entry` keeps its room for the next.
void ReadEntry(file::JsonCursor& json, StoredRename& entry) {
  entry.kind.reset();
  entry.old_nth = entry.new_nth = std::nullopt;
  entry.in_function = entry.merged = false;
  entry.line = json.line();
  int old_names = 0;
  int new_names = 0;
  json.ForEachKey([&](std::string_view key) {
    if (key == "kind") {
      entry.kind = ReadKind(json, /*may_be_function=*/false);
    } else if (key == "old" || key == "old_hex") {
      entry.old_name.assign(key == "old" ? json.ReadText() : ReadHex(json));
      ++old_names;
    } else if (key == "new" || key == "new_hex") {
      entry.new_name.assign(key == "new" ? json.ReadText() : ReadHex(json));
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
}

// The next batch is parsed while the last is interned.
std::shared_ptr<internal::PackedRenames> ReadPacked(file::JsonCursor& json,
                                                    NameTable& names) {
  constexpr size_t kBatchEntries = size_t{1} << 15;
  auto packed = std::make_shared<internal::PackedRenames>();
  packed->names = &names;
  std::vector<StoredRename> filling;
  std::vector<StoredRename> full;
  size_t count = 0;
  std::future<void> packing;
  const auto pack = [&] {
    if (packing.valid()) packing.get();
    filling.swap(full);
    const auto batch = absl::MakeConstSpan(full).first(std::exchange(count, 0));
    packing = internal::InBackground(batch.size(), [&, batch] {
      internal::Pack(batch, names, packed->entries);
    });
  };
  json.ForEachItem([&] {
    if (count == filling.size()) filling.emplace_back();
    ReadEntry(json, filling[count++]);
    if (count == kBatchEntries) pack();
  });
  pack();
  packing.get();
  return packed;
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

StoredLoss ReadLoss(file::JsonCursor& json) {
  StoredLoss loss;
  json.ForEachMember([&](const file::JsonString& member) {
    const std::string& key = member.text;
    if (key == "kind") loss.kind = ReadKind(json, /*may_be_function=*/true);
    if (key == "old" || key == "old_hex") {
      loss.old_name = key == "old" ? json.ReadString().text : ReadHex(json);
    }
    if (key == "into" || key == "into_hex") {
      loss.merged_into = key == "into" ? json.ReadString().text : ReadHex(json);
    }
    if (key == "pass" || key == "pass_hex") {
      loss.pass = key == "pass" ? json.ReadString().text : ReadHex(json);
    }
    if (key == "in_function") loss.in_function = ReadBool(json);
    if (key == "reused") loss.reused = ReadBool(json);
  });
  if (loss.old_name.empty()) json.Fail(R"(an entry needs an "old")");
  return loss;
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

// The cursor bounds the depth.
StoredMap ReadRecorded(file::JsonCursor& json, NameTable* names = nullptr) {
  StoredMap map;
  MapOrigin& origin = map.origin.emplace();
  std::set<std::string> missing = {"renames", "old_wiring", "new_wiring"};
  json.ForEachMember([&](const file::JsonString& member) {
    const std::string& key = member.text;
    missing.erase(key);
    if (key == "renames" && names != nullptr) {
      map.packed = ReadPacked(json, *names);
    } else if (key == "renames") {
      json.ForEachItem([&] { ReadEntry(json, map.renames.emplace_back()); });
    }
    if (key == "texts") {
      json.ForEachItem([&] { map.texts.push_back(ReadText(json)); });
    }
    if (key == "losses") {
      json.ForEachItem([&] { map.losses.push_back(ReadLoss(json)); });
    }
    if (key == "models") {
      json.ForEachItem([&] { map.members.push_back(ReadRecorded(json)); });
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
  return map;
}

absl::StatusOr<StoredMap> ParseRecorded(std::string_view text,
                                        NameTable* names) {
  file::JsonCursor json(text);
  StoredMap map = ReadRecorded(json, names);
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
          R"( is not a string; a map is {"OLD": "NEW", ...}, or one that namekeep saved)"));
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
void PutName(file::JsonWriter& json, std::string_view key,
             std::string_view name) {
  internal::IsUtf8(name)
      ? json.String(key, name)
      : json.String(absl::StrCat(key, "_hex"), absl::BytesToHexString(name));
}

void PutEntry(file::JsonWriter& json, const StoredRename& entry) {
  json.BeginObject();
  json.String("kind", HolderKindName(entry.kind.value_or(HolderKind::kValue)));
  PutName(json, "old", entry.old_name);
  PutName(json, "new", entry.new_name);
  if (entry.old_nth.has_value()) json.Number("old_nth", *entry.old_nth);
  if (entry.new_nth.has_value()) json.Number("new_nth", *entry.new_nth);
  if (entry.in_function) json.Bool("in_function", true);
  if (entry.merged) json.Bool("merged", true);
  json.End();
}

void PutText(file::JsonWriter& json, const StoredText& text) {
  json.BeginObject();
  json.String("sort", text.sort);
  if (!text.place.empty()) json.String("place", text.place);
  PutName(json, "old", text.old_text);
  PutName(json, "new", text.new_text);
  json.End();
}

void PutLoss(file::JsonWriter& json, const StoredLoss& loss) {
  json.BeginObject();
  json.String("kind", HolderKindName(loss.kind));
  PutName(json, "old", loss.old_name);
  if (!loss.merged_into.empty()) PutName(json, "into", loss.merged_into);
  if (!loss.pass.empty()) PutName(json, "pass", loss.pass);
  if (loss.in_function) json.Bool("in_function", true);
  if (loss.reused) json.Bool("reused", true);
  json.End();
}

void PutUnchanged(file::JsonWriter& json, std::string_view name) {
  if (internal::IsUtf8(name)) return json.String("", name);
  json.BeginObject();
  json.String("hex", absl::BytesToHexString(name));
  json.End();
}

void PutRecorded(file::JsonWriter& json, const StoredMap& map) {
  const auto put_list = [&](std::string_view key, const auto& items,
                            const auto& put) {
    json.BeginArray(key);
    for (const auto& item : items) put(json, item);
    json.End();
  };
  const auto put_digest = [&](std::string_view key, uint64_t digest) {
    json.String(key, absl::StrCat(absl::Hex(digest, absl::kZeroPad16)));
  };
  put_digest("old_wiring", map.origin->old_wiring);
  put_digest("new_wiring", map.origin->new_wiring);
  put_digest("new_names", map.origin->new_names);
  if (map.packed == nullptr) {
    put_list("renames", map.renames, PutEntry);
  } else {
    StoredRename entry;
    put_list("renames", map.packed->entries,
             [&](file::JsonWriter& out, const internal::PackedRename& packed) {
               Unpack(packed, *map.packed->names, entry);
               PutEntry(out, entry);
             });
  }
  if (!map.losses.empty()) put_list("losses", map.losses, PutLoss);
  if (!map.texts.empty()) put_list("texts", map.texts, PutText);
  put_list("unchanged_values", map.origin->unchanged_values, PutUnchanged);
  put_list("unchanged_nodes", map.origin->unchanged_nodes, PutUnchanged);
  if (map.members.empty()) return;
  json.BeginArray("models");
  for (const StoredMap& member : map.members) {
    json.BeginObject();
    PutRecorded(json, member);
    json.End();
  }
  json.End();
}

}  // namespace

absl::StatusOr<StoredMap> ParseJsonMap(std::string_view text,
                                       NameTable* names) {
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
    if (is_recorded && !version.empty()) json.Stop();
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
  return ParseRecorded(text, names);
}

void PrintJsonMap(const StoredMap& map,
                  absl::FunctionRef<void(std::string_view)> sink) {
  file::JsonWriter json(sink, /*is_spaced=*/true);
  json.String("format", kFormat);
  json.Number("version", kVersion);
  PutRecorded(json, map);
}

}  // namespace namekeep::name_files
