#include "namekeep/cli/model_search.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "namekeep/converters/file/input_file.h"
#include "namekeep/converters/file/path_error.h"
#include "namekeep/converters/file/unicode.h"
#include "namekeep/converters/formats.h"
#include "re2/re2.h"

namespace namekeep::cli {
namespace {

namespace fs = std::filesystem;
using internal::Format;

class FolderSearch {
 public:
  explicit FolderSearch(std::vector<FoundModel>& found) : found_(found) {}

  void Run(const fs::path& root) {
    const size_t start = found_.size();
    folders_.push_back(root);
    // Links come last, so that a model is shown under its own folder's name.
    for (size_t next_link = 0; !folders_.empty();) {
      const fs::path folder = std::move(folders_.back());
      folders_.pop_back();
      Search(folder);
      if (folders_.empty()) {
        std::sort(links_.begin() + static_cast<ptrdiff_t>(next_link),
                  links_.end());
        if (next_link < links_.size()) folders_.push_back(links_[next_link++]);
      }
    }
    std::sort(found_.begin() + static_cast<ptrdiff_t>(start), found_.end(),
              [](const auto& a, const auto& b) { return a.path < b.path; });
  }

 private:
  void Search(const fs::path& folder) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (!error && !searched_.insert(real).second) return;
    for (fs::directory_iterator entry(folder, error), end;
         !error && entry != end; entry.increment(error)) {
      Consider(*entry);
    }
    if (error) {
      found_.push_back(
          {folder,
           file::SystemError(folder.string(), "cannot search", error.value())});
    }
  }

  void Consider(const fs::directory_entry& entry) {
    if (absl::StartsWith(entry.path().filename().string(), ".")) return;
    std::error_code error;
    if (entry.is_directory(error)) {
      (entry.is_symlink(error) ? links_ : folders_).push_back(entry.path());
    } else if (internal::FormatOfExtension(entry.path()).has_value() &&
               !entry.is_other(error)) {  // Opening a pipe would wait for ever.
      found_.push_back({entry.path(), absl::OkStatus(), /*was_named=*/false});
    }
  }

  std::vector<FoundModel>& found_;
  std::vector<fs::path> folders_;
  std::vector<fs::path> links_;
  std::set<fs::path> searched_;
};

bool HasOperator(std::string_view net_text) {
  std::string storage;
  return RE2::PartialMatch(file::AsUtf8(net_text, storage).value_or(""),
                           RE2(R"(\bop\s*:?\s*[{<\[])", RE2::Latin1));
}

}  // namespace

std::vector<FoundModel> FindModels(absl::Span<const std::string> paths) {
  std::vector<FoundModel> found;
  for (const std::string& path : paths) {
    std::error_code error;
    if (path == "-" || !fs::is_directory(path, error)) {
      found.push_back({path, absl::OkStatus()});
      continue;
    }
    const size_t before = found.size();
    FolderSearch(found).Run(path);
    if (found.size() == before) {
      found.push_back(
          {path, file::AtPath(path, absl::NotFoundError(
                                        "no file in this folder has a model's "
                                        "extension, such as .onnx"))});
    }
  }
  return found;
}

bool IsForeignFile(const FoundModel& found) {
  if (found.was_named) return false;
  const Format named =
      internal::FormatOfExtension(found.path).value_or(Format::kOnnx);
  if (!internal::IsNetDef(named) && named != Format::kIr) return false;
  const auto input =
      file::InputFile::Open(found.path, std::numeric_limits<uint64_t>::max());
  if (!input.ok()) return false;
  const std::string_view bytes = (*input)->bytes();
  const std::optional<Format> format = internal::FormatOfContent(bytes);
  return !format.has_value() ||
         (format == Format::kNetDefText && !HasOperator(bytes));
}

}  // namespace namekeep::cli
