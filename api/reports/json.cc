#include "namekeep/api/json.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/support/text/json_writer.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep {

struct JsonReport::State : file::JsonWriter {
  State(std::function<void(std::string_view)> sink, Wording words)
      : JsonWriter(std::move(sink), /*is_spaced=*/false),
        wording(std::move(words)) {}

  // A second key, KEY_hex, gives bytes that are not UTF-8 exactly.
  void Text(std::string_view key, std::string_view text) {
    String(key, text);
    if (!internal::IsUtf8(text)) {
      String(absl::StrCat(key, "_hex"), absl::BytesToHexString(text));
    }
  }
  void Count(std::string_view key, size_t count) {
    Number(key, static_cast<int64_t>(count));
  }
  void Place(const Diagnostic::Place& place) {
    Text("scope", place.scope);
    Text("detail", place.detail);
  }

  template <typename Items, typename Put>
  void Objects(std::string_view key, const Items& items, const Put& put) {
    BeginArray(key);
    for (const auto& item : items) {
      BeginObject();
      put(item);
      End();
    }
    End();
  }

  void Diagnostics(absl::Span<const Diagnostic> diagnostics) {
    Objects("diagnostics", diagnostics, [&](const Diagnostic& diagnostic) {
      String("severity", SeverityName(diagnostic.severity));
      String("code", diagnostic.code);
      Text("name", diagnostic.name);
      Text("message", Reword(diagnostic.message, diagnostic.remedies, wording));
      Objects("places", diagnostic.places, [&](const Diagnostic::Place& place) {
        String("label", place.label);
        Place(place);
      });
      Text("advice", Reword(diagnostic.advice, diagnostic.remedies, wording));
    });
  }

  void Outcome(const FileOutcome& outcome) {
    Text("path", outcome.path);
    outcome.output.empty() ? Null("output") : Text("output", outcome.output);
    Bool("changed", outcome.changed);
    Bool("written", outcome.written);
  }

  Wording wording;
  std::optional<std::vector<Diagnostic>> last_diagnostics;
  bool has_models = false;
};

JsonReport::JsonReport(std::function<void(std::string_view)> sink,
                       Wording wording)
    : state_(std::make_unique<State>(std::move(sink), std::move(wording))) {}

JsonReport::~JsonReport() {
  if (state_->last_diagnostics.has_value()) {
    state_->Diagnostics(*state_->last_diagnostics);
  }
}

void JsonReport::Flush() { state_->Flush(); }

void JsonReport::Add(const absl::Status& error) {
  state_->Text("error", Reword(error, state_->wording));
}

void JsonReport::Add(const PassReport& report) {
  State& json = *state_;
  json.Objects("renames", report.renames.listed, [&](const Change& change) {
    json.String("kind", HolderKindName(change.kind));
    json.Text("old", change.old_name);
    json.Text("new", change.new_name);
    json.Place(change.place);
  });
  json.last_diagnostics = report.diagnostics;
}

void JsonReport::Add(const SaveReport& report) {
  State& json = *state_;
  json.Outcome(report);
  json.BeginArray("copied_files");
  for (const std::string& path : report.copied_files) json.String("", path);
  json.End();
  std::vector<Diagnostic>& all = json.last_diagnostics.has_value()
                                     ? *json.last_diagnostics
                                     : json.last_diagnostics.emplace();
  all.insert(all.end(), report.warnings.begin(), report.warnings.end());
}

void JsonReport::Add(absl::Span<const PassReport> edited,
                     absl::Span<const SaveReport> saved) {
  State& json = *state_;
  json.BeginArray("models");
  for (size_t i = 0; i < edited.size(); ++i) {
    json.BeginObject();
    Add(edited[i]);
    Add(saved[i]);
    json.Diagnostics(*json.last_diagnostics);
    json.End();
  }
  json.last_diagnostics.reset();
  json.End();
}

void JsonReport::Add(const CheckReport& report) {
  State& json = *state_;
  if (!std::exchange(json.has_models, true)) json.BeginArray("models");
  json.BeginObject();
  json.Text("path", report.path);
  if (report.unreadable.ok()) {
    size_t not_listed = 0;
    for (const auto& [code, count] : report.left_out) not_listed += count;
    json.Count("errors", report.errors);
    json.Count("warnings", report.warnings);
    json.Count("not_listed", not_listed);
    json.Diagnostics(report.diagnostics);
  } else {
    Add(report.unreadable);
  }
  json.End();
}

void JsonReport::Add(const CheckSummary& summary) {
  State& json = *state_;
  if (std::exchange(json.has_models, false)) json.End();
  json.Objects("skipped", summary.skipped,
               [&](const std::string& path) { json.Text("path", path); });
  json.BeginObject("summary");
  json.Count("models", summary.models());
  json.Count("clean", summary.clean);
  json.Count("with_errors", summary.with_errors);
  json.Count("with_only_warnings", summary.with_only_warnings);
  json.Count("unreadable", summary.unreadable);
  json.End();
}

void JsonReport::BeginNames(std::string_view path) {
  state_->Text("path", path);
  state_->BeginArray("names");
}

void JsonReport::Add(const ListedName& name) {
  State& json = *state_;
  json.BeginObject();
  json.Text("name", name.name);
  json.String("kind", name.kind);
  json.Text("scope", name.scope);
  json.Text("type", name.type);
  if (name.has_rank) {
    json.BeginArray("shape");
    for (const ListedName::Dimension& dim : name.shape) {
      if (const auto* size = std::get_if<int64_t>(&dim)) json.Number("", *size);
      if (const auto* symbol = std::get_if<std::string>(&dim)) {
        json.String("", *symbol);
      }
      if (std::holds_alternative<std::monostate>(dim)) json.Null("");
    }
    json.End();
  } else {
    json.Null("shape");
  }
  json.Bool("pinned", name.pinned);
  json.Bool("has_default", name.has_default);
  if (name.is_inferred) json.Bool("inferred", true);
  if (!name.producer.empty()) json.Text("producer", name.producer);
  if (!name.readers.empty()) {
    json.BeginArray("readers");
    for (const std::string& reader : name.readers) json.String("", reader);
    json.End();
  }
  if (name.data_bytes.has_value()) json.Count("bytes", *name.data_bytes);
  if (name.quantization.has_value()) {
    json.BeginObject("quantization");
    json.BeginArray("scales");
    for (const float scale : name.quantization->scales) json.Real("", scale);
    json.End();
    json.BeginArray("zero_points");
    for (const int64_t zero : name.quantization->zero_points) {
      json.Number("", zero);
    }
    json.End();
    json.Number("axis", name.quantization->axis);
    json.Number("block_size", name.quantization->block_size);
    json.End();
  }
  if (name.signatures.has_value()) {
    json.Objects("signatures", *name.signatures,
                 [&](const ListedName::SignatureEnd& end) {
                   json.Text("key", end.key);
                   json.String("role", end.is_input ? "input" : "output");
                   json.Text("name", end.name);
                 });
  }
  json.End();
}

void JsonReport::Add(const DiffReport& report) {
  State& json = *state_;
  const auto add = [&](std::string_view key, const ChangeList& list,
                       std::string_view old_key, std::string_view new_key) {
    json.Objects(key, list.listed, [&](const Change& change) {
      if (!old_key.empty()) json.Text(old_key, change.old_name);
      if (!new_key.empty()) json.Text(new_key, change.new_name);
      json.String("kind", HolderKindName(change.kind));
      json.Place(change.place);
      if (!change.what.empty()) json.Text("what", change.what);
    });
  };
  json.String("verdict", DiffVerdictName(report.verdict));
  add("renames", report.renamed, "old", "new");
  add("changed", report.changed, "old", "new");
  add("removed", report.removed, "name", "");
  add("added", report.added, "", "name");
  json.Diagnostics(report.diagnostics);
}

void JsonReport::Add(const RemapReport& report) {
  State& json = *state_;
  json.Outcome(report);
  json.String("format", report.format);
  json.Count("unchanged", report.unchanged);
  json.Count("not_placed", report.not_placed);
  json.Objects("renames", report.renames, [&](const RemappedName& rename) {
    json.Text("old", rename.old_name);
    json.Text("new", rename.new_name);
    json.Count("line", rename.line);
  });
  json.Diagnostics(report.diagnostics);
}

}  // namespace namekeep
