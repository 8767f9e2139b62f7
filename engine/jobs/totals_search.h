#pragma once

#include <atomic>

#include "engine/jobs/report.h"
#include "engine/jobs/totals.h"

namespace hashlife {

// Totals in the making, which a later run can go on with after a kill.
class TotalsSearch : SourceJob {
 public:
  // What keeps the totals so far where people can read them, beside the journal.
  struct Mirror {
    // Whether it was there before this run, and what it holds now.
    bool existed = false;
    std::string text;
    std::function<std::string(const Totals&)> text_of;
    std::function<void(const std::string&)> write;
    std::string format;
  };

  // Starts from the journal, if there is one of that name. Throws Failure::kUsage, and changes
  // nothing, if that is of another request, or the mirror is not as it left it. All the arguments
  // must outlive the search.
  TotalsSearch(const ReportRequest& request, const FileList& files,
               std::optional<std::string> journal, const Control& control, Mirror mirror);

  [[nodiscard]] const Totals& totals() const { return totals_; }
  [[nodiscard]] const BatchPosition& position() const { return position_; }

  // Works through the rest on this machine, and calls `progress` as the totals grow. It saves at
  // the end, also after a failure.
  void run(const BatchSettings& settings, std::function<void()> progress = {});

  // For those who do the work elsewhere: takes the totals of the next source. It saves every few
  // seconds.
  void add(const PatternSource& source, const Totals& totals);
  void save();

 private:
  void resume(const std::string& saved);
  [[noreturn]] void refuse(const std::string& reason) const;
  void work(const Universe& universe, const PatternSource& source,
            absl::FunctionRef<Pattern()> load, BatchJob::Post post) override;
  void finish(const PatternSource& source, const std::optional<Error>& failure) override;

  const ReportRequest* request_;
  const FileList* files_;
  std::optional<Generations> until_;
  std::optional<std::string> journal_;
  Mirror mirror_;
  std::string heading_;
  std::function<void()> progress_;

  Totals totals_;
  BatchPosition position_;
  std::uint32_t stamps_ = 0;  // A checksum of those of the files that have been started.
  std::atomic<std::int64_t> least_lifespan_ = 0;
  Control::Clock::time_point next_save_;
};

}  // namespace hashlife
