#ifndef NAMEKEEP_PASSES_RENAME_SERIAL_NAMES_H_
#define NAMEKEEP_PASSES_RENAME_SERIAL_NAMES_H_

#include <string_view>

namespace namekeep::internal {

// Whether `name` says nothing but a serial number. The empty name does not.
bool IsSerialName(std::string_view name);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_SERIAL_NAMES_H_
