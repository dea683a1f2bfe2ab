#include "namekeep/converters/onnx/write/reinsertion.h"

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "namekeep/converters/onnx/read/schema.h"
#include "namekeep/converters/onnx/read/text_fields.h"
#include "namekeep/ir/names/stored_texts.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {
namespace {

class Reinserter {
 public:
  Reinserter(std::string_view model, absl::Span<const StoredText> texts)
      : model_(model) {
    Count(model, Message::kModel);
    for (const StoredText& text : texts) by_place_[text.place].push_back(&text);
  }

  absl::StatusOr<std::string> Run() && {
    if (!by_place_.empty()) Find(model_, Message::kModel);
    if (!by_place_.empty()) {
      return internal::Misplaced(*by_place_.begin()->second.front());
    }
    Emit(model_, Message::kModel);
    std::string bytes;
    if (out_.size() <= wire::kMaxMessageBytes) {
      const auto append = [&](std::string_view piece) { bytes += piece; };
      out_.StartWriting(append);
      Emit(model_, Message::kModel);
      out_.Finish();
    }
    if (ValidateModel(bytes, [](std::string_view /*bulk*/) {}).ok() &&
        !bytes.empty()) {
      return bytes;
    }
    return absl::InvalidArgumentError(
        "the map's metadata is damaged, or makes the model too large");
  }

 private:
  using Counts = std::array<uint32_t, IndexOf(Message::kMessageCount)>;
  // Where a message starts, and the field before which texts go.
  using Gap = std::pair<const void*, uint32_t>;

  void Count(std::string_view bytes, Message message) {
    ++counts_[IndexOf(message)];
    for (const wire::Field& field : wire::Fields(bytes)) {
      if (const auto inner = MessageIn(message, field)) {
        Count(field.payload, *inner);
      }
    }
  }

  // Puts the texts that the map has for `stored` at `place`.
  bool Claim(std::string_view bytes, const FieldPlace& place,
             const std::string& stored) {
    const auto found = by_place_.find(stored);
    if (found == by_place_.end()) return false;
    std::string fields;
    for (const StoredText* text : found->second) {
      wire::Field field;
      if (wire::ParseField(text->new_text, field) != wire::ParseError::kNone ||
          field.whole != text->new_text ||
          !LooseTextIn(place.message, field).has_value()) {
        return false;
      }
      fields += field.whole;
    }
    gaps_[{bytes.data(), place.fields_before}] += fields;
    by_place_.erase(found);
    return true;
  }

  void Find(std::string_view bytes, Message message) {
    FieldPlace place = {message, numbers_[IndexOf(message)]++,
                        counts_[IndexOf(message)], 0};
    for (const wire::Field& field : wire::Fields(bytes)) {
      Claim(bytes, place, place.Text());
      ++place.fields_before;
      if (const auto inner = MessageIn(message, field)) {
        Find(field.payload, *inner);
      }
    }
    // Joining the parts of a graph or a tensor leaves fewer fields, so a place
    // may lie past the end.
    std::string message_place = place.Text();
    Claim(bytes, place, message_place);
    message_place.resize(message_place.rfind(' ') + 1);
    for (bool is_claimed = true; is_claimed;) {
      const auto next = by_place_.lower_bound(message_place);
      is_claimed = next != by_place_.end() &&
                   absl::StartsWith(next->first, message_place) &&
                   Claim(bytes, place, std::string(next->first));
    }
  }

  void Emit(std::string_view bytes, Message message) {
    Gap gap = {bytes.data(), 0};
    const auto fill_gap = [&] {
      if (const auto found = gaps_.find(gap); found != gaps_.end()) {
        out_.Copy(found->second);
      }
      ++gap.second;
    };
    for (const wire::Field& field : wire::Fields(bytes)) {
      fill_gap();
      if (const auto inner = MessageIn(message, field)) {
        out_.Message(field.tag, &field, [&] { Emit(field.payload, *inner); });
      } else {
        out_.Copy(field.whole);
      }
    }
    fill_gap();
  }

  std::string_view model_;
  Counts counts_ = {};
  Counts numbers_ = {};
  std::map<std::string, std::vector<const StoredText*>> by_place_;
  absl::flat_hash_map<Gap, std::string> gaps_;
  wire::Emitter out_;
};

}  // namespace

bool IsOfTheModelItself(const StoredText& text) {
  return absl::StartsWith(text.place,
                          ModelSchema()[IndexOf(Message::kModel)].name);
}

absl::StatusOr<std::string> ReinsertFields(std::string_view model,
                                           absl::Span<const StoredText> texts) {
  return Reinserter(model, texts).Run();
}

}  // namespace namekeep::onnx_format
