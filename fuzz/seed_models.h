// The tests' awkward models, and others that use the rest of each format.

#ifndef NAMEKEEP_FUZZ_SEED_MODELS_H_
#define NAMEKEEP_FUZZ_SEED_MODELS_H_

#include <string>
#include <vector>

namespace namekeep::fuzz {

std::vector<std::string> OnnxSeeds();
std::vector<std::string> TfliteSeeds();
std::vector<std::string> NetDefTextSeeds();

}  // namespace namekeep::fuzz

#endif  // NAMEKEEP_FUZZ_SEED_MODELS_H_
