// Appends and reads the zip of a TFLite model's associated files.

#ifndef NAMEKEEP_TESTS_SUPPORT_ZIP_BYTES_H_
#define NAMEKEEP_TESTS_SUPPORT_ZIP_BYTES_H_

#include <map>
#include <string>
#include <string_view>

namespace namekeep {

using ZipFiles = std::map<std::string, std::string>;

struct ZipStyle {
  bool zip64 = false;
  bool counts_from_its_own_start = false;
  std::string comment;
};

std::string WithZip(std::string model, const ZipFiles& files,
                    const ZipStyle& style = {});

// As TFLite's Java library reads it: the end record must be the last 22 bytes,
// and every offset must be exact. Dies otherwise.
ZipFiles ReadZipStrictly(std::string_view model);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_ZIP_BYTES_H_
