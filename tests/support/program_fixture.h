#ifndef NAMEKEEP_TESTS_SUPPORT_PROGRAM_FIXTURE_H_
#define NAMEKEEP_TESTS_SUPPORT_PROGRAM_FIXTURE_H_

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>

#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep {

// For tests that run the real program in a scratch folder.
class ProgramTest : public testing::Test {
 protected:
  // In `command`, $1 is namekeep.
  ProcessResult Run(const std::string& command, int expected_status = 0) {
    ProcessResult result = folder_.Run("cli/namekeep", command);
    EXPECT_EQ(result.exit_status, expected_status) << command << "\n"
                                                   << result.err;
    return result;
  }

  // One message, and not a file touched.
  void ExpectRefusal(const std::string& command, const std::string& cause) {
    const std::map<std::string, std::string> files = Files();
    const ProcessResult result = Run(command, 2);
    EXPECT_THAT(result.err, testing::HasSubstr(cause)) << command;
    EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1)
        << result.err;
    EXPECT_EQ(result.out, "") << command;
    EXPECT_EQ(Files(), files) << command;
  }

  ScratchFolder folder_;

 private:
  std::map<std::string, std::string> Files() const {
    std::map<std::string, std::string> files;
    for (const std::string& entry : folder_.Entries()) {
      files[entry] = std::filesystem::is_regular_file(folder_.Path(entry))
                         ? folder_.Read(entry)
                         : "";
    }
    return files;
  }
};

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_PROGRAM_FIXTURE_H_
