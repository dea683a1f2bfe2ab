#ifndef NAMEKEEP_SUPPORT_FILE_JOURNAL_H_
#define NAMEKEEP_SUPPORT_FILE_JOURNAL_H_

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/support/file/descriptor.h"

namespace namekeep::file {

// Tells the versions of a file apart, also in a copy of its folder. Empty for
// an absent one.
std::string StampOf(const std::optional<struct stat>& file);
std::string StampAt(const std::filesystem::path& path);

// The sole right to move files into a folder, and a record by which a group of
// moves is taken back, also after a kill. It is a hidden file there, which is
// gone again afterwards. Errors name the path.
class Journal {
 public:
  struct Move {
    std::string name;
    std::string old_stamp;
    std::string new_stamp;
  };

  // A name in the folder that the journal's owner may use on the way.
  static constexpr const char* kSpareName = ".namekeep-moving";

  // Waits for the turn.
  static absl::StatusOr<Journal> Begin(const std::filesystem::path& folder);
  Journal(Journal&&) = default;
  Journal& operator=(Journal&&) = delete;
  // Takes back the moves that were announced, unless Keep was called.
  ~Journal();

  // Call it once, before the first of them.
  absl::Status Announce(std::vector<Move> moves);
  // Puts the moves on the disk itself.
  void Sync() const;
  absl::Status Keep();

 private:
  Journal(std::filesystem::path folder, Descriptor file)
      : folder_(std::move(folder)), file_(std::move(file)) {}

  std::filesystem::path folder_;
  Descriptor file_;
  std::vector<Move> moves_;
  bool is_kept_ = false;
};

// Waits for a run that is moving files into the folder, and takes back the
// moves of one that was killed. If it cannot, the error says what to do.
absl::Status Settle(const std::filesystem::path& folder);

// Waits until no other run holds the file for replacing it, and holds it for as
// long as the result is open. Where the system cannot, it holds nothing.
Descriptor WaitForTurn(const std::filesystem::path& path);

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_JOURNAL_H_
