#include "namekeep/support/text/json_writer.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "namekeep/support/text/byte_scan.h"
#include "namekeep/support/text/rapid_json.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::file {

// Appending to a std::string is a call, which costs more than most pieces.
struct JsonOutput {
  using Ch = char;
  void Put(char c) { *buffer.Push(1) = c; }
  void Put(std::string_view text) {
    std::copy(text.begin(), text.end(), buffer.Push(text.size()));
  }
  void Flush() {}
  friend void PutUnsafe(JsonOutput& out, char c) { out.Put(c); }
  std::string_view text() const {
    return {buffer.GetString(), buffer.GetSize()};
  }

  rapid::StringBuffer buffer;
};
using AsciiWriter = rapid::Writer<JsonOutput, rapid::UTF8<>, rapid::ASCII<>>;

namespace {

void PutString(AsciiWriter& writer, JsonOutput& out, std::string_view text,
               std::string_view space) {
  writer.RawValue("", 0, rapid::kStringType);  // The comma or the colon.
  for (const char c : space) out.Put(c);
  // Most names are plain, and RapidJSON would take them a character at a time.
  if (internal::CountUnescapedBytes(text) == text.size()) {
    out.Put('"');
    out.Put(text);
    out.Put('"');
    return;
  }
  std::string mended;
  if (!internal::IsUtf8(text)) {
    for (size_t size = 0; !text.empty();
         text.remove_prefix(std::max<size_t>(size, 1))) {
      size = internal::DecodeUtf8(text).size;
      mended += size > 0 ? text.substr(0, size) : "\uFFFD";
    }
    text = mended;
  }
  AsciiWriter(out).String(text.data(),
                          static_cast<rapid::SizeType>(text.size()));
}

}  // namespace

struct JsonWriter::State {
  // Writes the key, and returns the space that goes before the value.
  std::string_view Key(std::string_view key, bool is_object = false) {
    const bool is_first = std::exchange(is_empty, false);
    std::string_view space = is_object && key.empty() ? "\n" : "";
    if (is_spaced) {
      space = open.size() == 1   ? "\n  "
              : open.size() == 2 ? "\n    "
              : is_first         ? ""
                                 : " ";
    }
    if (key.empty()) return open.empty() ? "" : space;
    PutString(writer, out, key, space);
    return is_spaced ? " " : "";
  }

  // Puts that space between what `write` writes and the comma or colon before
  // it.
  template <typename Write>
  void Put(std::string_view key, const Write& write, bool is_object = false) {
    const std::string_view space = Key(key, is_object);
    const size_t start = out.buffer.GetSize();
    write();
    const size_t size = out.buffer.GetSize() - start;
    out.Put(space);
    char* const written = out.buffer.Push(0) - space.size() - size;
    std::rotate(written + size_t{*written == ',' || *written == ':'},
                written + size, written + size + space.size());
  }

  std::function<void(std::string_view)> sink;
  bool is_spaced = false;
  JsonOutput out;
  AsciiWriter writer = AsciiWriter(out);
  std::string open;      // The brackets.
  bool is_empty = true;  // The innermost of them.
};

JsonWriter::JsonWriter(std::function<void(std::string_view)> sink,
                       bool is_spaced)
    : state_(std::make_unique<State>()) {
  state_->sink = std::move(sink);
  state_->is_spaced = is_spaced;
  BeginObject();
}

JsonWriter::~JsonWriter() {
  while (!state_->open.empty()) End();
  state_->out.Put('\n');
  Flush();
}

void JsonWriter::Flush() {
  state_->sink(state_->out.text());
  state_->out.buffer.Clear();
}

void JsonWriter::BeginObject(std::string_view key) {
  state_->Put(key, [&] { state_->writer.StartObject(); }, /*is_object=*/true);
  state_->open += '{';
  state_->is_empty = true;
}

void JsonWriter::BeginArray(std::string_view key) {
  state_->Put(key, [&] { state_->writer.StartArray(); });
  state_->open += '[';
  state_->is_empty = true;
}

void JsonWriter::End() {
  State& state = *state_;
  if (!std::exchange(state.is_empty, false) && state.is_spaced &&
      state.open.size() <= 2) {
    state.out.Put(state.open.size() == 1 ? "\n" : "\n  ");
  }
  state.open.back() == '{' ? state.writer.EndObject() : state.writer.EndArray();
  state.open.pop_back();
}

void JsonWriter::String(std::string_view key, std::string_view text) {
  constexpr size_t kPieceBytes = size_t{1} << 15;
  if (state_->out.buffer.GetSize() > kPieceBytes) Flush();
  PutString(state_->writer, state_->out, text, state_->Key(key));
}

void JsonWriter::Number(std::string_view key, int64_t number) {
  state_->Put(key, [&] { state_->writer.Int64(number); });
}

void JsonWriter::Real(std::string_view key, double number) {
  if (!std::isfinite(number)) return Null(key);
  state_->Put(key, [&] { state_->writer.Double(number); });
}

void JsonWriter::Bool(std::string_view key, bool value) {
  state_->Put(key, [&] { state_->writer.Bool(value); });
}

void JsonWriter::Null(std::string_view key) {
  state_->Put(key, [&] { state_->writer.Null(); });
}

std::string JsonQuote(std::string_view text) {
  JsonOutput out;
  AsciiWriter writer(out);
  PutString(writer, out, text, "");
  return std::string(out.text());
}

}  // namespace namekeep::file
