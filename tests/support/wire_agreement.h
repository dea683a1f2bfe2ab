#ifndef NAMEKEEP_TESTS_SUPPORT_WIRE_AGREEMENT_H_
#define NAMEKEEP_TESTS_SUPPORT_WIRE_AGREEMENT_H_

#include <string>

namespace namekeep {

// Returns whether the bytes are well-formed.
bool ExpectSameReadingAsLibprotobuf(const std::string& bytes);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_WIRE_AGREEMENT_H_
