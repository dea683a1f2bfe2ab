#include "namekeep/cli/reports/json_output.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::cli {

JsonOutput::~JsonOutput() {
  while (!closers_.empty()) End();
  PrintResult("\n");
}

void JsonOutput::Put(std::string_view key, std::string_view json) {
  const std::string_view comma = std::exchange(is_first_, false) ? "" : ",";
  PrintResult(key.empty() ? absl::StrCat(comma, json)
                          : absl::StrCat(comma, "\"", key, "\":", json));
}

void JsonOutput::Begin(std::string_view key, char opener, char closer) {
  // Each object of a list starts a line, for the sake of grep and diff.
  const bool in_list = key.empty() && !closers_.empty();
  Put(key, std::string(in_list ? "\n" : "") + opener);
  closers_ += closer;
  is_first_ = true;
}

void JsonOutput::End() {
  PrintResult({&closers_.back(), 1});
  closers_.pop_back();
  is_first_ = false;
}

void JsonOutput::String(std::string_view key, std::string_view text) {
  // All in ASCII, so that no name can steer a terminal.
  Put(key, file::JsonQuote(text));
  if (!key.empty() && !internal::IsUtf8(text)) {
    Put(absl::StrCat(key, "_hex"),
        absl::StrCat("\"", absl::BytesToHexString(text), "\""));
  }
}

void JsonOutput::Number(std::string_view key, int64_t number) {
  Put(key, absl::StrCat(number));
}

void JsonOutput::Add(const Diagnostic& diagnostic) {
  BeginObject();
  String("severity", SeverityName(diagnostic.severity));
  String("code", diagnostic.code);
  String("name", diagnostic.name);
  String("message", diagnostic.message);
  BeginArray("places");
  for (const Diagnostic::Place& place : diagnostic.places) {
    BeginObject();
    String("label", place.label);
    String("scope", place.scope);
    String("detail", place.detail);
    End();
  }
  End();
  String("advice", diagnostic.advice);
  End();
}

}  // namespace namekeep::cli
