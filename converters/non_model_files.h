#ifndef NAMEKEEP_CONVERTERS_NON_MODEL_FILES_H_
#define NAMEKEEP_CONVERTERS_NON_MODEL_FILES_H_

#include <string>

namespace namekeep::internal {

// Whether a file with a model's extension is plainly some other program's, as
// Triton's config.pbtxt and the tensors of ONNX's test data are. Whatever may
// be a model, damaged or not yet downloaded, is not.
bool IsOtherProgramsFile(const std::string& path);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_CONVERTERS_NON_MODEL_FILES_H_
