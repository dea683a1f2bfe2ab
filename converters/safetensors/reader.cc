#include "namekeep/converters/safetensors/reader.h"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/external_files.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/safetensors/header.h"
#include "namekeep/converters/safetensors/source.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/text_file.h"
#include "namekeep/support/text/unicode.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::safetensors_format {
namespace {

// Each is open twice while they are written, and a process may have 1,024.
constexpr size_t kMaxShards = 480;

NamingRules RulesOf(std::string_view format) {
  NamingRules rules;
  rules.format = format;
  rules.value_names_expected = true;
  rules.nodes_have_names = false;
  rules.graphs_have_names = false;
  rules.links_by_name = false;
  for (const FaultKind fault :
       {FaultKind::kDuplicateValue, FaultKind::kDuplicateConstant,
        FaultKind::kConflictingInitializers, FaultKind::kOtherConflict}) {
    rules.verdicts[fault].who_minds =
        "a loader rejects this, or silently keeps only one";
  }
  rules.verdicts[FaultKind::kUnnamedValue] = {
      Severity::kWarning, "no module's parameter has the empty name", ""};
  return rules;
}

absl::Status TooLong(std::string_view what) {
  return absl::ResourceExhaustedError(
      absl::StrCat(what, " passes the limit of ", kMaxHeaderBytes, " bytes"));
}

class CheckpointReader {
 public:
  explicit CheckpointReader(std::string_view format)
      : module_(RulesOf(format)) {
    source_->format_name = format;
  }

  absl::StatusOr<Module> Single(const ModelFile& model) && {
    NK_RETURN_IF_ERROR(AddFile(model, ""));
    return Finish();
  }

  absl::StatusOr<Module> Sharded(const ModelFile& model) && {
    if (model.bytes.size() > kMaxHeaderBytes) return TooLong("the index");
    Document& index = source_->documents.emplace_back();
    std::string storage;
    NK_ASSIGN_OR_RETURN(index.json, file::AsUtf8(model.bytes, storage));
    Header header;
    // By shard, in the order of their names.
    std::map<std::string, std::vector<file::JsonString>> keys;
    file::JsonCursor cursor(index.json);
    cursor.ForEachMember([&](const file::JsonString& section) {
      if (section.text != "weight_map") {
        return ReadMetadata(cursor, section.text, header);
      }
      cursor.ForEachMember([&](file::JsonString key) {
        keys[cursor.ReadString().text].push_back(std::move(key));
        if (keys.size() > kMaxShards) {
          cursor.Fail(absl::StrCat("the index passes the limit of ", kMaxShards,
                                   " shards"));
        }
      });
    });
    NK_RETURN_IF_ERROR(cursor.Finish());
    index.metadata = std::move(header.metadata);
    index.unusual_texts = std::move(header.unusual_texts);
    const file::ModelFolder folder = file::ModelOrigin(model).folder;
    if (keys.empty() || folder.path.empty()) {
      return absl::InvalidArgumentError(
          keys.empty() ? "the index has no \"weight_map\" with tensors in it"
                       : "an index must be read from the folder of its shards");
    }
    for (const auto& [location, names] : keys) {
      NK_RETURN_IF_ERROR(AddShard(folder, location));
      for (const file::JsonString& key : names) {
        const auto found = by_name_.find(key.text);
        if (found == by_name_.end()) {
          return file::ErrorAt(
              key.line, absl::StrCat("the index puts ", Quote(key.text), " in ",
                                     Quote(location), ", which lacks it"));
        }
        index.mentions.push_back({key.source, found->second});
      }
    }
    return Finish();
  }

 private:
  absl::Status AddShard(const file::ModelFolder& folder,
                        const std::string& location) {
    const absl::StatusOr<std::filesystem::path> path =
        file::ResolveInside(folder, location);
    if (!path.ok()) {
      return {path.status().code(), absl::StrCat("shard ", Quote(location), " ",
                                                 path.status().message())};
    }
    if (std::error_code error;
        !std::filesystem::is_regular_file(*path, error)) {
      return absl::NotFoundError("shard " + Quote(location) + " is missing");
    }
    NK_ASSIGN_OR_RETURN(const ModelFile shard, file::OpenModel(*path));
    NK_RETURN_IF_ERROR(file::AtPath(location, AddFile(shard, location)));
    source_->shards.push_back(source_->documents.back().location);
    return absl::OkStatus();
  }

  absl::Status AddFile(const ModelFile& model, const std::string& location) {
    const uint64_t length =
        wire::LittleEndian(model.bytes.substr(0, kLengthBytes));
    if (model.bytes.size() < kLengthBytes ||
        length > model.bytes.size() - kLengthBytes) {
      return absl::DataLossError(
          "this is not safetensors, or is cut short: it ends before its header "
          "does");
    }
    if (length > kMaxHeaderBytes) return TooLong("the header");
    Document& document = source_->documents.emplace_back();
    document.json = model.bytes.substr(kLengthBytes, length);
    document.location = location;
    document.origin = file::ModelOrigin(model);
    document.data = model.bytes.substr(kLengthBytes + length);
    NK_ASSIGN_OR_RETURN(Header header,
                        ParseHeader(document.json, document.data.size()));
    by_name_.clear();
    for (const Entry& entry : header.entries) {
      const TypeId type =
          module_.InternType(Type::Dense(entry.element, entry.shape));
      const ValueId value = module_.AddInitializer(
          module_.main_graph(), entry.key.text,
          module_.AddTensor({type, std::nullopt, {}, {}}));
      source_->tensors.Add(
          {&document,
           document.data.substr(entry.offsets[0],
                                entry.offsets[1] - entry.offsets[0])});
      source_->names.Grow(value) = module_.name_id(value);
      document.mentions.push_back({entry.key.source, value});
      by_name_[module_.name(value)] = value;
    }
    // The library notes there which tensor stands in for a tied one.
    for (const file::JsonString& text : header.strings) {
      if (const auto found = by_name_.find(text.text);
          found != by_name_.end() && !text.text.empty()) {
        document.mentions.push_back({text.source, found->second});
      }
    }
    document.metadata = std::move(header.metadata);
    document.unusual_texts = std::move(header.unusual_texts);
    return absl::OkStatus();
  }

  Module Finish() {
    module_.Adopt(source_);
    source_->structure_revision = module_.structure_revision();
    return std::move(module_);
  }

  Module module_;
  std::shared_ptr<SafetensorsSource> source_ =
      std::make_shared<SafetensorsSource>();
  absl::flat_hash_map<std::string_view, ValueId> by_name_;  // In the last file.
};

}  // namespace

absl::StatusOr<Module> ReadSingle(const ModelFile& model) {
  return CheckpointReader(kSingle).Single(model);
}

absl::StatusOr<Module> ReadSharded(const ModelFile& index) {
  return CheckpointReader(kIndex).Sharded(index);
}

}  // namespace namekeep::safetensors_format
