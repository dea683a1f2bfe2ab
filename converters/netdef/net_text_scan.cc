#include "namekeep/converters/netdef/net_text_scan.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/caffe2.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/support/wire/text_strings.h"

namespace namekeep::netdef_format {
namespace {

bool IsWordCharacter(char c) {
  return c == '_' || absl::ascii_isalnum(static_cast<unsigned char>(c));
}

bool NamesBlob(std::string_view field) {
  return field == "input" || field == "output" || field == "control_input" ||
         field == "external_input" || field == "external_output";
}

}  // namespace

NetTextScan ScanNetText(std::string_view text) {
  NetTextScan scan;
  std::string_view field;
  while (!text.empty()) {
    const std::string_view start = text;
    if (wire::IsQuote(text.front())) {
      std::optional<std::string> string = wire::TakeStrings(text);
      if (string.has_value() && string->size() > kMaxNameBytes) string.reset();
      scan.has_other_names |=
          !string.has_value() ||
          (field == "type" && dialects::TreatsNamesAsText(*string));
      if (string.has_value() && NamesBlob(field)) {
        scan.blobs.push_back(
            {start.substr(0, start.size() - text.size()), *std::move(string)});
      }
    } else if (text.front() == '#') {
      scan.has_comments = true;
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else if (IsWordCharacter(text.front())) {
      field = text.substr(
          0, static_cast<size_t>(
                 std::find_if_not(text.begin(), text.end(), IsWordCharacter) -
                 text.begin()));
      text.remove_prefix(field.size());
    } else {
      text.remove_prefix(1);
    }
  }
  return scan;
}

std::string WithBlobNames(std::string_view text, const NetTextScan& scan,
                          absl::Span<const std::string_view> names) {
  std::string result;
  size_t copied = 0;
  for (size_t i = 0; i < names.size(); ++i) {
    const NetTextScan::Blob& blob = scan.blobs[i];
    if (blob.name == names[i]) continue;
    const size_t start = blob.literal.data() - text.data();
    absl::StrAppend(&result, text.substr(copied, start - copied), "\"",
                    absl::CEscape(names[i]), "\"");
    copied = start + blob.literal.size();
  }
  result.append(text.substr(copied));
  return result;
}

}  // namespace namekeep::netdef_format
