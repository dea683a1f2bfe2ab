#include "namekeep/converters/file/sniff.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "namekeep/support/text/lfs_pointer.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::file {
namespace {

constexpr size_t kSampleBytes = 1024;

struct Signature {
  size_t offset;
  std::string_view magic;
  std::string_view description;
};

constexpr std::array<Signature, 12> kSignatures = {{
    {4, "TFL3", "this is a TFLite model"},
    {4, "CIR0", "this is a Circle model"},
    {4, "ORTM", "this is a model in onnxruntime's own .ort format"},
    {0, "PK\x03\x04", "this is a zip archive, such as a PyTorch or Keras file"},
    {0, "\x1f\x8b", "this is a gzip archive; unpack it first"},
    {257, "ustar", "this is a tar archive; unpack it first"},
    {0, "GGUF", "this is a GGUF model"},
    {0, "\x89HDF", "this is an HDF5 file, such as a Keras model"},
    {0, "\x93NUMPY", "this is a NumPy array"},
    {0, "\x80\x02", "this is a Python pickle"},
    {0, "\x80\x04\x95", "this is a Python pickle"},
    {6, std::string_view("\0\0{\"", 4), "this is a safetensors file"},
}};

bool IsText(std::string_view sample) {
  const auto is_binary = [](unsigned char c) {
    return c < ' ' && !absl::ascii_isspace(c);
  };
  return internal::IsUtf8(sample) &&
         std::none_of(sample.begin(), sample.end(), is_binary);
}

}  // namespace

std::string_view WhyNoModelStarts(std::string_view start) {
  if (start.find_first_not_of('\0') == std::string_view::npos) {
    return "this is no model: it starts with nothing but zeros";
  }
  // IR text and a net's text need these.
  return IsText(internal::TruncateUtf8(start, start.size() - 4)) &&
                 start.find_first_of("({<:") == std::string_view::npos
             ? "this is no model, but other text"
             : "";
}

std::string_view DescribeForeignFile(std::string_view bytes) {
  if (bytes.empty()) return "the file is empty";
  for (const Signature& signature : kSignatures) {
    if (bytes.size() > signature.offset &&
        absl::StartsWith(bytes.substr(signature.offset), signature.magic)) {
      return signature.description;
    }
  }
  const std::string_view sample = internal::TruncateUtf8(bytes, kSampleBytes);
  if (sample.find_first_not_of('\0') == std::string_view::npos) {
    return "the file starts with nothing but zeros, as an unfinished download "
           "may";
  }
  if (!IsText(sample)) return "";
  const std::string_view text = absl::StripLeadingAsciiWhitespace(
      absl::StripPrefix(sample, "\xEF\xBB\xBF"));
  if (IsLfsPointer(text)) return kIsLfsPointer;
  if (absl::StartsWithIgnoreCase(text, "<!doctype html") ||
      absl::StartsWithIgnoreCase(text, "<html")) {
    return "this is a web page, as a failed download may leave";
  }
  return "this is a text file";
}

}  // namespace namekeep::file
