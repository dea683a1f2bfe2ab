// Nets in protobuf's text form.

#ifndef NAMEKEEP_TESTS_SUPPORT_NETDEF_CASES_H_
#define NAMEKEEP_TESTS_SUPPORT_NETDEF_CASES_H_

#include <map>
#include <string>
#include <string_view>

namespace namekeep {

// One operator. Blob names are split at spaces.
std::string NetOp(std::string_view type, std::string_view inputs,
                  std::string_view outputs, std::string_view more = "");

// As in `external_input: "a" external_input: "b"`.
std::string Repeated(std::string_view field, std::string_view texts);

std::string NetEnds(std::string_view inputs, std::string_view outputs);

// Awkward nets, by their titles.
std::map<std::string, std::string> NetDefCases();

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_NETDEF_CASES_H_
