#pragma once

#include "engine/jobs/report.h"

// A results file may be gone on with only while all that its records depend on is unchanged. These
// put that into words.
namespace hashlife {

std::string size_and_time(const std::string& path);
// Of the query and the rule. Throws Failure::kUsage for a rule that no file could find.
std::string request_text(const ReportRequest& request, const FileList& files);
// Changes with any rule file that the patterns could use, other than Golly's own.
std::string rule_files_text(const RuleOptions& rules, const FileList& files,
                            const Control& control);

// Whether an input would get this record again, which came with a journal of format 1. That noted
// only that the `saved` file existed, and the program that wrote it had some rules wrong.
bool record_stands(const Universe& universe, const ReportRequest& request, const std::string& path,
                   const std::string& saved, const std::string& record);

}  // namespace hashlife
