#ifndef NAMEKEEP_TESTS_SUPPORT_SCRATCH_FOLDER_H_
#define NAMEKEEP_TESTS_SUPPORT_SCRATCH_FOLDER_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace namekeep {

std::string ReadWholeFile(const std::filesystem::path& path);

struct ProcessResult {
  int exit_status = -1;  // 128 and more for a signal.
  std::string out;
  std::string err;
};

// A new, empty folder that lasts as long as this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string Path(std::string_view name) const { return folder_ / name; }
  // Makes any folders on the way. Returns the file's path.
  std::string Write(std::string_view name, std::string_view contents) const;
  std::string Read(std::string_view name) const {
    return ReadWholeFile(Path(name));
  }
  // Every file and folder at any depth, sorted.
  std::vector<std::string> Entries() const;

  // Runs a bash command here. $BUILT is the folder of the test's data files.
  ProcessResult Run(const std::string& command) const;

 private:
  std::filesystem::path root_;
  std::filesystem::path folder_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_SCRATCH_FOLDER_H_
