#pragma once

#include "engine/jobs/report.h"

// A batch may resume a results file only if nothing that its records depend on has changed. These
// functions describe those things as text, which the journal keeps and a later run compares.
namespace hashlife {

std::string size_and_time(const std::string& path);
// Describes the query and the rule options. Throws Failure::kUsage if the requested rule cannot be
// found, and Failure::kFile if there are no files.
std::string request_text(const ReportRequest& request, const FileList& files);
// Throws Failure::kUsage if an input could not be read again by a later run.
void refuse_pipes(const FileList& files);
// Identifies the list of files.
std::string files_text(const FileList& files);
// Returns text that changes whenever a .rule file beside a pattern or in a rules folder does, and
// is empty if there are none. Golly's own folders are not covered.
std::string rule_files_text(const RuleOptions& rules, const FileList& files,
                            const Control& control);

// Whether a record listed in a journal of format 1 can be kept. Such records need a check: that
// format has no stamp for the `saved` file, and the program that wrote it ran some rules wrongly.
// This loads the files, but does not run the pattern.
bool record_still_holds(const Universe& universe, const ReportRequest& request,
                        const std::string& path, const std::string& saved,
                        const std::string& record);

}  // namespace hashlife
