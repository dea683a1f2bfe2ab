// RapidJSON, in a namespace that cannot clash with a host program's copy.

#ifndef NAMEKEEP_SUPPORT_TEXT_RAPID_JSON_H_
#define NAMEKEEP_SUPPORT_TEXT_RAPID_JSON_H_

#define RAPIDJSON_NAMESPACE namekeep_rapidjson

#include "rapidjson/error/en.h"
#include "rapidjson/memorystream.h"
#include "rapidjson/reader.h"
#include "rapidjson/stringbuffer.h"
#include "rapidjson/writer.h"

namespace namekeep {
namespace rapid = namekeep_rapidjson;
}  // namespace namekeep

#endif  // NAMEKEEP_SUPPORT_TEXT_RAPID_JSON_H_
