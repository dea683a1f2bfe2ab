#ifndef NAMEKEEP_IR_TEXT_EDITS_H_
#define NAMEKEEP_IR_TEXT_EDITS_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/source.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep {

// Words that are no holder's name, and that must be spelled alike throughout.
enum class Symbol : uint8_t {
  kDialect,   // One that only the model's own functions fill.
  kFunction,  // With its dialect, as in a node's kind.
  kOverload,
  kClass,
  kMember,   // Of a class.
  kFile,     // Of external data.
  kLiteral,  // In a quantisation annotation.
  kDevice,   // Or a configuration of devices.
};

// New spellings, which take effect all at once.
class Respelling {
 public:
  using Table = std::map<std::pair<Symbol, std::string>, std::string>;

  std::string_view Of(Symbol symbol, std::string_view old) const {
    if (table.empty()) return old;
    const auto found = table.find({symbol, std::string(old)});
    return found != table.end() ? found->second : old;
  }

  Table table;
};

// What a writer is to do beside writing names.
struct TextEdits {
  static uint32_t BitOf(LooseText kind) { return 1U << static_cast<int>(kind); }
  bool Strips(LooseText kind) const { return (stripped & BitOf(kind)) != 0; }

  uint32_t stripped = 0;
  Respelling respelled;  // From the spellings that were read.
  // The notes that were taken from each node. Their places are left open, since
  // a later pass may move the node.
  std::map<NodeId, std::vector<StoredText>> removed_notes;
  std::vector<StoredText> reinserted;
  uint64_t reinserted_order = 0;  // A digest of that in which the places hold.
  // The names are again just those of an earlier file, in which namesakes may
  // have linked otherwise than the edges do.
  bool has_former_namesakes = false;
  // External data that no tensor needs any longer is to be left behind.
  bool sheds_external_data = false;
  // With that, the added tensors whose data is to go into an external file.
  std::vector<TensorId> new_external_tensors;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_TEXT_EDITS_H_
