// Runs a fuzz target without libFuzzer, on its seeds and on each seed with one
// byte changed. Given a folder, it writes the seeds there instead.

#include <cstddef>
#include <fstream>
#include <iostream>
#include <string>

#include "namekeep/fuzz/fuzz_target.h"

int main(int argc, char** argv) {
  namespace fuzz = namekeep::fuzz;
  size_t count = 0;
  for (std::string& seed : fuzz::Seeds()) {
    ++count;
    if (argc > 1) {
      std::ofstream file(std::string(argv[1]) + "/seed" + std::to_string(count),
                         std::ios::binary);
      fuzz::Require(static_cast<bool>(file << seed << std::flush),
                    "the seed can be written");
      continue;
    }
    fuzz::TestOneInput(seed);
    for (char& byte : seed) {
      const char original = byte;
      for (const int flipped_bits : {0x01, 0x08, 0x18, 0x80}) {
        byte = static_cast<char>(original ^ flipped_bits);
        fuzz::TestOneInput(seed);
      }
      byte = original;
    }
  }
  std::cout << count << " seeds\n";
  return count > 0 ? 0 : 1;
}
