#include "engine/step/hashing/memo.h"

#include <ranges>

namespace hashlife {
namespace {

// In less room than this, levels do better by sharing one table.
constexpr std::size_t kRoomForLevels = std::size_t{64} << 20;

}  // namespace

Memo::Memo(Store& store) : RootSet(store) {
  tables_.reserve(kMostTables);
  tables_.push_back(std::make_unique<MemoTable>(store, store.budget().limit()));
  store.table<Quad>().slot_of(kEmpty).link = kEmpty;
  store.budget().on_shortage([this](std::size_t bytes) { give_back(bytes); });
}

Memo::~Memo() { store().budget().set_reclaimable(0); }

MemoTable& Memo::largest() const {
  return **std::ranges::max_element(tables_, {}, &MemoTable::spare_bytes);
}

// At most half of a table goes at a time, so that no level loses everything.
void Memo::give_back(std::size_t bytes) {
  while (bytes > 0 && largest().spare_bytes() > 0) {
    MemoTable& table = largest();
    const std::size_t before = table.spare_bytes();
    table.shrink_by(std::min(bytes, before / 2 + 1));
    bytes -= std::min(bytes, before - table.spare_bytes());
  }
  offer_spare_bytes();
}

void Memo::offer_spare_bytes() {
  std::size_t bytes = 0;
  for (const auto& table : tables_) bytes += table->spare_bytes();
  store().budget().set_reclaimable(bytes);
}

void Memo::review(std::size_t table, ParallelFor parallel_for) {
  MemoTable& own = *tables_[table];
  if (!own.report({})) return;  // Another thread has just done it.
  const Budget& budget = store().budget();
  if (tables_.size() == 1 && own.large() && budget.unused() >= kRoomForLevels) {
    while (tables_.size() < kMostTables) {
      // Address space may be limited too: see usable_memory().
      tables_.insert(tables_.end() - 1, std::make_unique<MemoTable>(store(), budget.limit() / 3));
    }
  }
  // With no room left, a table may take from one that is far larger.
  const std::size_t wanted = own.spare_bytes() + budget.limit() / 32;
  if (own.should_grow() && budget.unused() < wanted && largest().spare_bytes() > 3 * wanted) {
    largest().shrink_by(wanted);
  }
  own.review(parallel_for);
  offer_spare_bytes();
}

template <typename Visit>
void Memo::each_link(std::size_t begin, std::size_t end, Visit visit) const {
  const Table<Quad>& quads = store().table<Quad>();
  for (auto id = static_cast<Id>(std::max<std::size_t>(begin, 1)); id < end; ++id) {
    if (quads.marked(id) && quads.slot_of(id).link != kNoLink) visit(quads.slot_of(id).link);
  }
}

void Memo::clear() {
  forget_tags(0);
  drop_links();
}

void Memo::drop_links() {
  each_link(0, store().table<Quad>().extent(), [](std::atomic<Id>& link) { link = kNoLink; });
}

void Memo::forget_tags(Tag first) {
  for (const auto& table : tables_) table->forget_tags(first);
}

// The highest levels first, since their results were the dearest.
void Memo::keep_useful(Marker& marker) const {
  for (unsigned rank = usage::kTopRank; rank != usage::kFree; --rank) {
    for (const auto& table : std::views::reverse(tables_)) table->keep(rank, marker);
  }
}

void Memo::forget_dead(const Marker& marker, ParallelFor parallel_for) {
  in_slices(store().control(), parallel_for, store().table<Quad>().extent(),
            [&](std::size_t begin, std::size_t end) {
              each_link(begin, end, [&](std::atomic<Id>& link) {
                if (!marker.kept(link)) link.store(kNoLink, kRelaxed);
              });
            });
  for (const auto& table : tables_) table->forget_dead(marker, parallel_for);
}

}  // namespace hashlife
