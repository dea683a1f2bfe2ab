#include "namekeep/python/native/results.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <optional>

#include "namekeep/ir/remedy.h"

namespace namekeep::python {
namespace {

template <typename Value>
std::optional<Value> OnlyIf(bool is_present, Value value) {
  return is_present ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace

void Require(const absl::Status& status) {
  if (status.ok()) return;
  const Results results;
  const nb::object error = results.Make("Error", results.Worded(status));
  PyErr_SetObject(error.type().ptr(), error.ptr());
  nb::raise_python_error();
}

std::string Results::Worded(const absl::Status& status) const {
  return Worded(status.message(), RemediesIn(status));
}

std::string Results::Worded(std::string_view text,
                            const std::vector<Remedy>& remedies) const {
  return Reword(text, remedies, [this](const Remedy& remedy) {
    return nb::cast<std::string>(Call(nb::object(wording_.attr("as_python")),
                                      ActionName(remedy.action), remedy.option,
                                      remedy.value));
  });
}

nb::object Results::Of(const Diagnostic& diagnostic) const {
  return Make("Diagnostic", SeverityName(diagnostic.severity), diagnostic.code,
              diagnostic.name, Worded(diagnostic.message, diagnostic.remedies),
              nb::tuple(Of(diagnostic.places)),
              Worded(diagnostic.advice, diagnostic.remedies));
}

nb::object Results::Of(const Diagnostic::Place& place) const {
  return Make("Place", place.label, place.scope, place.detail);
}

nb::object Results::Of(const Change& change) const {
  return Make("Change", HolderKindName(change.kind), change.old_name,
              change.new_name, change.place.scope, change.place.detail,
              change.what);
}

nb::object Results::Of(const PassReport& report) const {
  // Without its renames unless it lists them all.
  const bool is_whole = report.renames.listed.size() == report.renames.count;
  return Make("Report", report.changed,
              is_whole ? Of(report.renames.listed) : nb::none(),
              Of(report.diagnostics));
}

nb::object Results::Of(const CheckReport& report) const {
  return Make("CheckedFile", report.path, Of(report.diagnostics), report.errors,
              report.warnings, report.fixable,
              OnlyIf(!report.unreadable.ok(), Worded(report.unreadable)));
}

nb::object Results::Of(const ListedName& name) const {
  return Make(
      "Name", name.name, name.kind, name.scope, name.type,
      name.has_rank ? nb::tuple(nb::cast(name.shape)) : nb::none(), name.pinned,
      name.has_default,
      name.signatures.has_value() ? nb::tuple(Of(*name.signatures))
                                  : nb::tuple(),
      name.quantization.has_value() ? Of(*name.quantization) : nb::none(),
      OnlyIf(!name.producer.empty(), name.producer),
      nb::tuple(nb::cast(name.readers)), name.data_bytes, name.is_inferred);
}

nb::object Results::Of(const Quantization& given) const {
  return Make("Quantization", nb::tuple(nb::cast(given.scales)),
              nb::tuple(nb::cast(given.zero_points)), given.axis,
              given.block_size);
}

nb::object Results::Of(const ListedName::SignatureEnd& end) const {
  return Make("SignatureName", end.key, end.is_input ? "input" : "output",
              end.name);
}

nb::object Results::Of(const DiffReport& report) const {
  return Make("Diff", DiffVerdictName(report.verdict),
              Of(report.renamed.listed), Of(report.changed.listed),
              Of(report.removed.listed), Of(report.added.listed),
              Of(report.diagnostics), report.map == MapOutcome::kSaved);
}

nb::object Results::Of(const SaveReport& report) const {
  return Make("SaveReport", report.changed, report.written,
              report.map == MapOutcome::kSaved, report.copied_files,
              Of(report.warnings));
}

nb::object Results::Of(const RemappedName& rename) const {
  return Make("RemappedName", rename.old_name, rename.new_name, rename.line);
}

nb::object Results::Of(const RemapReport& report) const {
  return Make("RemapReport", report.changed, report.written, report.format,
              Of(report.renames), report.unchanged, report.not_placed,
              Of(report.diagnostics),
              nb::bytes(report.bytes.data(), report.bytes.size()));
}

nb::object Results::Of(const StoredRename& entry) const {
  return Make("MapEntry", HolderKindName(*entry.kind), entry.old_name,
              entry.new_name);
}

nb::object Results::Of(const StoredLoss& loss) const {
  return Make("LostName", HolderKindName(loss.kind), loss.old_name,
              OnlyIf(!loss.merged_into.empty(), loss.merged_into),
              OnlyIf(!loss.pass.empty(), loss.pass));
}

nb::object Results::Of(const Option& option) const {
  return Make("PassOption",
              Call(nb::object(wording_.attr("as_keyword")), option.key),
              option.help, nb::tuple(nb::cast(option.placeholders)),
              option.repeats, OptionTypeName(option.type));
}

nb::object Results::Of(const PassRequest& pass) const {
  return Make("PassInfo", pass.name, pass.summary, nb::tuple(Of(pass.options)));
}

}  // namespace namekeep::python
