#include "namekeep/converters/safetensors/writer.h"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/safetensors/header.h"
#include "namekeep/converters/safetensors/source.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/names/stored_texts.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/json_writer.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::safetensors_format {
namespace {

absl::Status Unwritable(std::string_view why) {
  return absl::FailedPreconditionError(
      absl::StrCat("cannot write as safetensors: ", why));
}

// Parts of documents, and what replaces them, in the order of their addresses.
using Edits = std::map<const char*, std::pair<size_t, std::string>>;

absl::StatusOr<Edits> EditsOf(const Module& module,
                              const SafetensorsSource& source) {
  Edits edits;
  const auto replace = [&](std::string_view old, std::string text) {
    edits[&old.front()] = {old.size(), std::move(text)};
  };
  std::vector<std::string_view> places;
  for (const Document& document : source.documents) {
    for (const auto& [old, value] : document.mentions) {
      if (module.name_id(value) != source.names[value]) {
        replace(old, file::JsonQuote(module.name(value)));
      }
    }
    for (const Metadata& metadata : document.metadata) {
      places.push_back(metadata.source);
      if (module.text_edits().Strips(LooseText::kOtherMetadata) &&
          !metadata.other_keys.empty()) {
        replace(metadata.source, metadata.needed);
      }
    }
  }
  for (const StoredText& text : module.text_edits().reinserted) {
    const std::string list = absl::StrCat("[", text.new_text, "]");
    file::JsonCursor cursor(list);
    size_t values = 0;
    cursor.ForEachItem([&] { ++values; });
    size_t number = 0;
    if (!cursor.Finish().ok() || values != 1 ||
        !absl::SimpleAtoi(text.place, &number) || number >= places.size()) {
      return internal::Misplaced(text);
    }
    replace(places[number], text.new_text);
  }
  return edits;
}

std::string Edited(const std::string& json, const Edits& edits) {
  std::string text;
  size_t copied = 0;
  const auto end = edits.lower_bound(json.data() + json.size());
  for (auto edit = edits.lower_bound(json.data()); edit != end; ++edit) {
    const auto start = static_cast<size_t>(edit->first - json.data());
    if (start < copied) continue;  // It has gone with the metadata.
    text.append(json, copied, start - copied).append(edit->second.second);
    copied = start + edit->second.first;
  }
  return text.append(json, copied);
}

// The data starts at a multiple of 8, as the library has it.
absl::StatusOr<EncodedModel> WithHeader(const Document& document,
                                        std::string json) {
  if (json != document.json) {
    absl::StripTrailingAsciiWhitespace(&json);
    json.resize((json.size() + kLengthBytes - 1) / kLengthBytes * kLengthBytes,
                ' ');
  }
  if (json.size() > kMaxHeaderBytes) {
    return Unwritable(absl::StrCat("the header would pass the limit of ",
                                   kMaxHeaderBytes, " bytes"));
  }
  NK_RETURN_IF_ERROR(CheckWhole(document));
  std::string head;
  for (size_t i = 0; i < kLengthBytes; ++i) {
    head += static_cast<char>(json.size() >> (8 * i));
  }
  const size_t size = kLengthBytes + json.size() + document.data.size();
  return EncodedModel{[head = head + json, &document](PieceSink sink) {
                        sink(head);
                        sink(document.data);
                        return std::vector<Diagnostic>();
                      },
                      size, &document.origin};
}

}  // namespace

absl::StatusOr<EncodedModel> Encode(const Module& module) {
  const SafetensorsSource* source = SafetensorsSource::Of(module);
  if (source == nullptr ||
      source->structure_revision != module.structure_revision()) {
    return Unwritable("only the names in a checkpoint can change");
  }
  for (const ValueId value : source->names.ids()) {
    const std::string_view name = module.name(value);
    if (name == kMetadataKey || !internal::IsUtf8(name)) {
      return Unwritable(
          "the name " + Quote(name) +
          (name == kMetadataKey ? " is reserved" : " is not UTF-8"));
    }
  }
  NK_ASSIGN_OR_RETURN(const Edits edits, EditsOf(module, *source));
  const auto edited = [&](size_t i) {
    return Edited(source->documents[i].json, edits);
  };
  if (source->format() == kSingle) {
    return WithHeader(source->documents[0], edited(0));
  }
  EncodedModel encoded;
  encoded.write = [json = edited(0)](PieceSink sink) {
    sink(json);
    return std::vector<Diagnostic>();
  };
  for (size_t i = 1; i < source->documents.size(); ++i) {
    const Document& shard = source->documents[i];
    NK_ASSIGN_OR_RETURN(EncodedModel part, WithHeader(shard, edited(i)));
    encoded.shards.push_back(
        {shard.location, std::move(part.write), part.origin});
  }
  return encoded;
}

}  // namespace namekeep::safetensors_format
