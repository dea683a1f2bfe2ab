#ifndef NAMEKEEP_CLI_REPORTS_JSON_OUTPUT_H_
#define NAMEKEEP_CLI_REPORTS_JSON_OUTPUT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "namekeep/ir/diagnostic.h"

namespace namekeep::cli {

// Prints one JSON object as it is built, so that a million entries need no
// memory. Inside an array, keys are left empty.
class JsonOutput {
 public:
  JsonOutput() { BeginObject(); }
  JsonOutput(const JsonOutput&) = delete;
  JsonOutput& operator=(const JsonOutput&) = delete;
  // Closes whatever is still open.
  ~JsonOutput();

  void BeginObject(std::string_view key = "") { Begin(key, '{', '}'); }
  void BeginArray(std::string_view key) { Begin(key, '[', ']'); }
  void End();

  // Bytes that are not UTF-8 become U+FFFD, and a second key, KEY_hex, then
  // gives them all exactly.
  void String(std::string_view key, std::string_view text);
  void Number(std::string_view key, int64_t number);
  void Count(std::string_view key, size_t count) {
    Number(key, static_cast<int64_t>(count));
  }
  void Bool(std::string_view key, bool value) {
    Put(key, value ? "true" : "false");
  }
  void Null(std::string_view key) { Put(key, "null"); }

  void Add(const Diagnostic& diagnostic);

 private:
  void Begin(std::string_view key, char opener, char closer);
  void Put(std::string_view key, std::string_view json);

  std::string closers_;
  bool is_first_ = true;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_REPORTS_JSON_OUTPUT_H_
