#ifndef NAMEKEEP_API_JSON_H_
#define NAMEKEEP_API_JSON_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "namekeep/api/reports.h"
#include "namekeep/ir/remedy.h"

namespace namekeep {

// One JSON object, as docs/cli.md describes it, handed to `sink` in pieces so
// that a million entries need no memory.
class JsonReport {
 public:
  explicit JsonReport(std::function<void(std::string_view)> sink,
                      Wording wording = nullptr);
  // Ends the object.
  ~JsonReport();

  // A SaveReport may follow.
  void Add(const PassReport& report);
  void Add(const SaveReport& report);
  // For several models, of which each list has a report.
  void Add(absl::Span<const PassReport> edited,
           absl::Span<const SaveReport> saved);

  // Any number, and then perhaps their summary.
  void Add(const CheckReport& report);
  void Add(const CheckSummary& summary);
  // Any number follow BeginNames.
  void BeginNames(std::string_view path);
  void Add(const ListedName& name);
  void Add(const DiffReport& report);
  void Add(const RemapReport& report);
  void Add(const absl::Status& error);
  // Hands on all that has been added.
  void Flush();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

template <typename... Reports>
std::string ToJson(const Reports&... reports) {
  std::string text;
  {
    JsonReport json([&](std::string_view piece) { text += piece; });
    (json.Add(reports), ...);
  }
  return text;
}

}  // namespace namekeep

#endif  // NAMEKEEP_API_JSON_H_
