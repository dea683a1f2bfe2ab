#ifndef NAMEKEEP_SUPPORT_FILE_ACCESS_H_
#define NAMEKEEP_SUPPORT_FILE_ACCESS_H_

#include <sys/stat.h>

#include <optional>

namespace namekeep::file {

// The most that a new file may allow to others than its owner, if it is to be
// no more open than the files that it is made from.
struct Access {
  static Access Of(const struct stat& file) {
    if (!S_ISREG(file.st_mode)) return {};
    Access access = {file.st_mode | S_IRUSR | S_IWUSR, std::nullopt};
    if ((file.st_mode & (S_IRGRP | S_IROTH)) == S_IRGRP) {
      access.group = file.st_gid;
    }
    return access;
  }

  // What both allow.
  Access And(const Access& other) const {
    Access both = {mode & other.mode, group.has_value() ? group : other.group};
    if (other.group.has_value() && other.group != both.group) {
      both.mode &= ~mode_t{S_IRWXG};
    }
    return both;
  }

  mode_t mode = ACCESSPERMS;
  std::optional<gid_t> group;  // Where only that one may read.
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_ACCESS_H_
