// Finds the blob names in a net's text form, with no need for libprotobuf.

#ifndef NAMEKEEP_CONVERTERS_NETDEF_NET_TEXT_SCAN_H_
#define NAMEKEEP_CONVERTERS_NETDEF_NET_TEXT_SCAN_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

namespace namekeep::netdef_format {

struct NetTextScan {
  struct Blob {
    std::string_view literal;  // As it stands in the text, with its quotes.
    std::string name;
  };

  std::vector<Blob> blobs;  // In order.
  // Whether names may stand elsewhere too: an operator takes them as arguments,
  // or a string cannot be read.
  bool has_other_names = false;
  bool has_comments = false;
};

NetTextScan ScanNetText(std::string_view text);

// `names` has one for each blob of `scan`, which is of `text`.
std::string WithBlobNames(std::string_view text, const NetTextScan& scan,
                          absl::Span<const std::string_view> names);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_NET_TEXT_SCAN_H_
