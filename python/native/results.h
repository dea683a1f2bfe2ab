// Turns the library's reports and errors into those of namekeep/_results.py.

#ifndef NAMEKEEP_PYTHON_NATIVE_RESULTS_H_
#define NAMEKEEP_PYTHON_NATIVE_RESULTS_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/api/passes.h"
#include "namekeep/api/reports.h"
#include "namekeep/python/native/interpreter.h"

namespace namekeep::python {

// Each raises namekeep.Error for an error.
void Require(const absl::Status& status);
template <typename T>
T Require(absl::StatusOr<T> result) {
  Require(result.status());
  return *std::move(result);
}

class Results {
 public:
  nb::object Of(const Diagnostic& diagnostic) const;
  nb::object Of(const Diagnostic::Place& place) const;
  nb::object Of(const Change& change) const;
  nb::object Of(const PassReport& report) const;
  nb::object Of(const CheckReport& report) const;
  nb::object Of(const ListedName& name) const;
  nb::object Of(const Quantization& given) const;
  nb::object Of(const ListedName::SignatureEnd& end) const;
  nb::object Of(const DiffReport& report) const;
  nb::object Of(const SaveReport& report) const;
  nb::object Of(const RemappedName& rename) const;
  nb::object Of(const RemapReport& report) const;
  nb::object Of(const StoredRename& entry) const;
  nb::object Of(const StoredLoss& loss) const;
  nb::object Of(const Option& option) const;
  nb::object Of(const PassRequest& pass) const;

  template <typename Item>
  nb::list Of(const std::vector<Item>& items) const {
    nb::list all;
    for (const Item& item : items) all.append(Of(item));
    return all;
  }

  template <typename... Fields>
  nb::object Make(const char* type, const Fields&... fields) const {
    return Call(nb::object(module_.attr(type)), fields...);
  }

  // With its remedies in Python's terms.
  std::string Worded(const absl::Status& status) const;
  std::string Worded(std::string_view text,
                     const std::vector<Remedy>& remedies) const;

 private:
  static nb::module_ Import(const char* name) {
    return InInterpreter([name] { return nb::module_::import_(name); });
  }

  nb::module_ module_ = Import("namekeep._results");
  nb::module_ wording_ = Import("namekeep._wording");
};

}  // namespace namekeep::python

#endif  // NAMEKEEP_PYTHON_NATIVE_RESULTS_H_
