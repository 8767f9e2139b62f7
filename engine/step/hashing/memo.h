#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "engine/step/hashing/memo_table.h"

namespace hashlife {

// Remembers what became of a square, keyed by its four children and the step that it took, and
// gives memory back to the budget when anything else needs it.
//
// A small job has one table. A larger one gets a table for each level, since levels differ: one
// whose squares seldom return stays small enough for the processor's cache, and crowds out no
// other.
//
// The links in the store's Quads are part of it, so two memos may share a store only under one rule
// and one clock.
//
// Any number of threads may use its views and report at once. The other calls need the memo alone.
class Memo : public RootSet {
 public:
  using Tag = MemoTable::Tag;
  static constexpr std::size_t kMostTables = 16;

  explicit Memo(Store& store);
  Memo(const Memo&) = delete;
  Memo& operator=(const Memo&) = delete;
  ~Memo() override;

  // The number of a level's table, which a poll may change. The highest levels share one.
  [[nodiscard]] std::size_t table_of(int level) const {
    constexpr int kLowestLevel = 3;
    return std::min<std::size_t>(level - kLowestLevel, tables_.size() - 1);
  }
  [[nodiscard]] MemoTable::View view(std::size_t table, Tag tag) const {
    return tables_[table]->view(tag);
  }

  // True when review() is due.
  bool report(std::size_t table, const MemoTable::InsertCounts& counts) {
    return tables_[table]->report(counts);
  }
  void review(std::size_t table, ParallelFor parallel_for);

  // Drops every entry and link.
  void clear();
  void drop_links();
  // Gives back all the memory that it can.
  void shrink() { give_back(store().budget().limit()); }
  // Drops the entries of every tag from `first` up, so that those tags can name other steps.
  void forget_tags(Tag first);

  void keep_useful(Marker& marker) const override;
  void forget_dead(const Marker& marker, ParallelFor parallel_for) override;

 private:
  template <typename Visit>
  void each_link(std::size_t begin, std::size_t end, Visit visit) const;
  [[nodiscard]] MemoTable& largest() const;
  void give_back(std::size_t bytes);
  void offer_spare_bytes();

  std::vector<std::unique_ptr<MemoTable>> tables_;
};

}  // namespace hashlife
