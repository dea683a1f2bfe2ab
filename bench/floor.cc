// The least that any tool has to do with an ONNX file.
//
//   floor MODEL OUT    libprotobuf parses it, on an arena, and writes it.
//   floor MODEL        Hashes each name in its nodes, and keeps nothing.

#include <fcntl.h>

#include <cstddef>
#include <iostream>
#include <string_view>

#include "absl/hash/hash.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/message.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::bench {
namespace {

using namespace onnx_format;  // NOLINT(google-build-using-namespace)

size_t HashNames(std::string_view graph) {
  size_t sum = 0;
  for (const wire::Field& node : wire::Fields(graph)) {
    if (node.tag != GraphProto::kNode) continue;
    for (const wire::Field& field : wire::Fields(node.payload)) {
      if (field.tag <= NodeProto::kName) sum += absl::HashOf(field.payload);
      if (field.tag != NodeProto::kAttribute) continue;
      sum += HashNames(
          wire::LastField({field.payload}, AttributeProto::kGraph).payload);
    }
  }
  return sum;
}

// The generated class is found by its name, so that this file can be linted
// without a build.
bool Rewrite(std::string_view bytes, const char* path) {
  namespace protobuf = google::protobuf;
  static auto* const kArena = new protobuf::Arena;  // Freeing would only cost.
  protobuf::Message* model =
      protobuf::MessageFactory::generated_factory()
          ->GetPrototype(
              protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(
                  "namekeep.bench.Model"))
          ->New(kArena);
  protobuf::io::FileOutputStream output(
      open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), 1 << 20);
  return model->ParseFromString(bytes) &&
         model->SerializeToZeroCopyStream(&output) && output.Close();
}

}  // namespace
}  // namespace namekeep::bench

int main(int argc, char** argv) {
  using namespace namekeep;  // NOLINT(google-build-using-namespace)
  const auto file = file::InputFile::Open(argc > 1 ? argv[1] : "");
  if (!file.ok() || argc > 3) {
    std::cerr << "usage: floor MODEL [OUT]\n";
    return 2;
  }
  const std::string_view bytes = (*file)->bytes();
  if (argc == 3) return bench::Rewrite(bytes, argv[2]) ? 0 : 2;
  std::cout
      << bench::HashNames(
             wire::LastField({bytes}, onnx_format::ModelProto::kGraph).payload)
      << "\n";
  return 0;
}
