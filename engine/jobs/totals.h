#pragma once

#include <map>

#include "engine/jobs/row.h"
#include "engine/jobs/sources.h"

namespace hashlife {

// One census for many patterns.
class Totals {
 public:
  struct Object : Analysis::Count {
    std::string first;  // The path of the first pattern that gave it.
  };
  // A pattern that added nothing to the census, though it is not empty in the end.
  struct Uncounted {
    std::string path;
    std::string cause;  // Its kind, such as "growth", or its status and error.
  };
  struct Lifespan {
    std::string path;
    BigInt generations;
  };

  // Analyses a pattern, or a run of soups. `load` is as for SourceJob::work().
  static Totals of(const Universe& universe, const PatternSource& source,
                   absl::FunctionRef<Pattern()> load, const RuleOptions& rules,
                   const std::optional<Generations>& until, std::int64_t least_lifespan);

  // In each of these, what is added comes after all that was before.
  void add(const std::string& path, const Analysis& found, const BigInt& generation);
  void add(const std::string& path, const Error& error, std::int64_t count = 1);
  void add(const Totals& later);

  [[nodiscard]] const Tally& tally() const { return tally_; }
  // Commonest first.
  [[nodiscard]] std::vector<Object> objects() const;
  [[nodiscard]] const std::vector<Uncounted>& uncounted() const { return uncounted_; }
  // The ten longest, with the longest first.
  [[nodiscard]] const std::vector<Lifespan>& lifespans() const { return lifespans_; }
  // What a pattern must reach to be among those.
  [[nodiscard]] std::int64_t least_lifespan() const;

  // A row for each object, and then one for each uncounted pattern. They have no outcome.
  [[nodiscard]] std::vector<Row> rows() const;
  static Row row_of(const Object& object);

  // All of it as lines of text, and back. parse() throws Failure::kFile.
  [[nodiscard]] std::string text() const;
  static Totals parse(std::string_view text);

 private:
  void add(const Analysis::Count& object, const std::string& first);
  void add(const Lifespan& lifespan);

  Tally tally_;
  std::map<std::string, Object> objects_;  // By apgcode.
  std::vector<Uncounted> uncounted_;
  std::vector<Lifespan> lifespans_;
};

}  // namespace hashlife
