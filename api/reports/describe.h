// Turns results that hold a module's ids into reports that do not.

#ifndef NAMEKEEP_API_REPORTS_DESCRIBE_H_
#define NAMEKEEP_API_REPORTS_DESCRIBE_H_

#include "absl/functional/function_ref.h"
#include "namekeep/api/reports.h"
#include "namekeep/passes/pass.h"

namespace namekeep::internal {

PassReport DescribePass(const Module& module, const PassResult& result,
                        const ReportOptions& options);
CheckReport DescribeFaults(const Module& module, const std::string& path,
                           const CheckOptions& options);
DiffReport DescribeDiff(const ModuleDiff& diff, const Module& first,
                        const Module& second, const ReportOptions& options);
void DescribeNames(const Module& module, const ListOptions& options,
                   absl::FunctionRef<void(const ListedName&)> visit);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_REPORTS_DESCRIBE_H_
