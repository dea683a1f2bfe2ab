// Usage: count_work [NODES WORKLOAD...]
// Runs each of the workloads once, or lists them all. Under ./linearity,
// callgrind counts the instructions of each call of CountedRun.

#include <cstddef>
#include <iostream>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "namekeep/bench/workloads.h"

using namekeep::bench::Subject;
using namekeep::bench::Workload;

extern "C" [[gnu::noinline]] void CountedRun(const Workload& workload,
                                             Subject& subject,
                                             absl::Status& status) {
  status.Update(workload.Run(subject));
}

int main(int argc, char** argv) {
  std::map<std::string, Workload> workloads;
  for (const Workload& workload : Workload::All()) {
    if (argc == 1) std::cout << workload.name() << "\n";
    workloads.emplace(workload.name(), workload);
  }
  Subject subject;
  for (int i = 2; i < argc; ++i) {
    size_t nodes = 0;
    const auto found = workloads.find(argv[i]);
    if (!absl::SimpleAtoi(argv[1], &nodes) || found == workloads.end()) {
      std::cerr << "usage: count_work [NODES WORKLOAD...]\n";
      return 2;
    }
    absl::Status status = found->second.Prepare(nodes, subject);
    if (status.ok()) CountedRun(found->second, subject, status);
    if (!status.ok()) {
      std::cerr << argv[i] << ": " << status.message() << "\n";
      return 1;
    }
  }
  return 0;
}
