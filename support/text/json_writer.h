#ifndef NAMEKEEP_SUPPORT_TEXT_JSON_WRITER_H_
#define NAMEKEEP_SUPPORT_TEXT_JSON_WRITER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace namekeep::file {

// Writes one object through RapidJSON, in pieces, with each item of a list on a
// line for the sake of grep and diff. All is ASCII, so that no name can steer a
// terminal. Inside a list, keys are left empty.
class JsonWriter {
 public:
  // `is_spaced` adds indentation and blanks.
  JsonWriter(std::function<void(std::string_view)> sink, bool is_spaced);
  // Closes whatever is still open.
  ~JsonWriter();

  void BeginObject(std::string_view key = "");
  void BeginArray(std::string_view key);
  void End();
  // Bytes that are not UTF-8 become U+FFFD.
  void String(std::string_view key, std::string_view text);
  void Number(std::string_view key, int64_t number);
  // Null unless it is finite.
  void Real(std::string_view key, double number);
  void Bool(std::string_view key, bool value);
  void Null(std::string_view key);
  // Hands the sink all that is written so far.
  void Flush();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// `text` as JsonWriter would write it, with its quotes.
std::string JsonQuote(std::string_view text);

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_TEXT_JSON_WRITER_H_
