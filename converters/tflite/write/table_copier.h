#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_TABLE_COPIER_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_TABLE_COPIER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "flatbuffers/flatbuffers.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/schema.h"
#include "namekeep/converters/tflite/schema/table.h"

namespace namekeep::tflite_format {

// Builds the front of a file: new tables, which may refer to what lies behind.
class TableCopier {
 public:
  // An object of the front, or one behind it. A default-made one is absent.
  struct Object {
    bool is_new = false;
    uint64_t place = 0;  // As the builder counts it, or from the front's end.
  };
  struct Change {
    size_t slot = 0;
    std::variant<Object, uint32_t, uint64_t> value;
  };
  using Changes = absl::InlinedVector<Change, 4>;

  // Unless it `copies_all`, the whole old file is to lie behind the front.
  TableCopier(const Layout& layout, bool copies_all);

  // `table` may be an absent one, which gives a table of the changes alone.
  // Fails where it has an unknown field that may be an offset.
  absl::StatusOr<Object> Copy(const TableSpec& spec, Table table,
                              Changes changes);
  // With no changes, the table itself where that is still there.
  absl::StatusOr<Object> Keep(const TableSpec& spec, Table table,
                              Changes changes = {});

  absl::StatusOr<Object> List(absl::Span<const Object> objects);
  Object Integers(absl::Span<const int32_t> numbers);
  Object Text(std::string_view text);
  Object Data(std::string_view bytes);  // Aligned, as a buffer's must be.

  // The front, whose size is a multiple of `alignment`.
  std::string Finish(Object root, uint64_t alignment);

 private:
  absl::StatusOr<Object> KeepTarget(const TableSpec& spec, Table table,
                                    size_t slot);
  Object CopyVector(uint32_t position, uint32_t item_size);
  uint32_t OffsetTo(Object object);
  bool MayBeOffset(Extent field) const;
  absl::Status CheckRoom(uint64_t bytes) const;
  absl::Status CheckCopyable(const TableSpec& spec, Table table) const;
  void CopyField(size_t slot, Extent field);

  const Layout& layout_;
  bool copies_all_;
  flatbuffers::FlatBufferBuilder builder_;
  // By position and item size, since many tables may share one.
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, Object> vectors_;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_TABLE_COPIER_H_
