#include "cli/view/session.h"

#include <absl/cleanup/cleanup.h>

#include <filesystem>
#include <random>
#include <utility>

#include "cli/terminal/output.h"

namespace hashlife::cli {
namespace {

constexpr std::size_t kMostUndo = 100;

Pattern random_soup(const Universe& universe, const RuleOptions& rules) {
  constexpr int kSide = 128;
  std::mt19937 random(std::random_device{}());
  for (int side = kSide;; side /= 2) {
    std::vector<std::uint8_t> cells(static_cast<std::size_t>(side) * side);
    for (std::uint8_t& cell : cells) cell = random() % 8 < 3 ? 1 : 0;
    try {
      return universe.from_cells({cells, side, side, -side / 2, -side / 2}, rules);
    } catch (const Error& error) {
      // The soup does not fit the rule's bounded grid, so try a smaller one.
      if (error.failure() != Failure::kUsage) throw;
    }
  }
}

std::string file_name(const std::string& path) { return std::filesystem::path(path).filename(); }

}  // namespace

Session::Session(const ViewCommand& command, std::function<void()> wake)
    : command_(command), wake_(std::move(wake)) {
  // Half the memory goes to the universe, and a sixth to each of three scenes: one on show, one
  // waiting to be shown, and one being made.
  Settings settings = with_remarks(engine_settings(command.resources, control_));
  scene_bytes_ = (settings.memory > 0 ? settings.memory : default_memory()) / 6;
  settings.memory = 3 * scene_bytes_;
  universe_.emplace(settings);
  try {
    start_from(command.path ? universe_->load(*command.path, command.rules)
                            : random_soup(*universe_, command.rules),
               command.path ? file_name(*command.path) : "soup");
  } catch (const Error&) {
    rethrow_naming(command.path.value_or("soup"));
  }
  is_soup_ = !command.path;

  thread_ = std::thread(&Session::work, this);
}

// Closing is queued like any request, so earlier ones, such as a save, are finished first.
Session::~Session() {
  request([this] {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  });
  thread_.join();
}

Session::News Session::take_news() {
  const std::scoped_lock lock(mutex_);
  changed_.notify_one();
  return std::exchange(news_, {});
}

bool Session::playing() {
  const std::scoped_lock lock(mutex_);
  return playing_;
}

bool Session::has_unsaved_drawing() {
  const std::scoped_lock lock(mutex_);
  return unsaved_ || waiting_edits_ > 0;
}

void Session::play(bool playing, const Pace& pace) {
  const std::scoped_lock lock(mutex_);
  playing_ = playing;
  pace_ = pace;
  if (stepping_) control_.cancel();
  changed_.notify_one();
}

std::optional<Session::Journey> Session::journey() {
  const std::scoped_lock lock(mutex_);
  return journey_;
}

// A journey that is still among the requests ends too.
void Session::stop() {
  {
    const std::scoped_lock lock(mutex_);
    playing_ = false;
  }
  request([this] { end_journey(); });
}

void Session::select(const std::optional<Rect>& rect) {
  {
    const std::scoped_lock lock(mutex_);
    selection_ = rect;
    if (!rect || std::exchange(count_due_, true)) return;
  }
  request([this] { count_selection(); });
}

void Session::count_selection() {
  std::unique_lock lock(mutex_);
  count_due_ = false;
  const std::optional<Rect> rect = selection_;
  lock.unlock();
  if (!rect) return;
  const Count count = {*rect, now_->cropped(*rect).population()};
  tell([&](News& news) { news.selected = count; });
}

void Session::request_edit(std::function<void()> action) {
  {
    const std::scoped_lock lock(mutex_);
    ++waiting_edits_;
  }
  request([this, action = std::move(action)] {
    edited_ = false;
    attempt(action);
    tell([&](News& /*news*/) {
      --waiting_edits_;
      unsaved_ = unsaved_ || edited_;
    });
  });
}

void Session::request(std::function<void()> action) {
  const std::scoped_lock lock(mutex_);
  requests_.push_back(std::move(action));
  if (stepping_) control_.cancel();
  changed_.notify_one();
}

// A step waits until the last frame has been taken, so no work goes into frames that nobody sees.
void Session::work() {
  Clock::time_point last_step;
  for (std::unique_lock lock(mutex_); !closing_;) {
    std::function<void()> action;
    if (!requests_.empty()) {
      action = std::move(requests_.front());
      requests_.pop_front();
    } else if (journey_) {
      stepping_ = true;
      action = [this, goal = journey_->goal] {
        arrive_at(goal);
        end_journey();
      };
    } else if (!playing_ || news_.frame) {
      changed_.wait(lock);
      continue;
    } else if (Clock::now() < last_step + pace_.interval()) {
      changed_.wait_until(lock, last_step + pace_.interval());
      continue;
    } else {
      last_step = Clock::now();
      stepping_ = true;
      action = [this, pace = pace_] {
        advance(pace.step_after(now_->generation() - snapshots_.first().generation()));
      };
    }
    control_.resume();
    lock.unlock();
    attempt(action);
    lock.lock();
    stepping_ = false;
  }
}

void Session::attempt(const std::function<void()>& action) {
  const auto error = error_from(action);
  if (!error || error->failure() == Failure::kCancelled) return;
  tell([&](News& news) {
    playing_ = false;
    journey_.reset();
    news.message = error->what();
  });
}

void Session::advance(const BigInt& generations) { arrive_at(now_->generation() + generations); }

void Session::arrive_at(const BigInt& generation) {
  constexpr std::chrono::milliseconds kProgressGap(250);
  const absl::Cleanup no_deadline = [this] { control_.set_deadline(Clock::time_point::max()); };
  if (command_.resources.timeout) control_.set_deadline(Clock::now() + *command_.resources.timeout);
  Watch watch;
  if (journey()) {
    watch = {[this](const Pattern& reached) {
               snapshots_.add(reached);
               tell([&](News& /*news*/) { journey_->reached = reached.generation(); });
             },
             kProgressGap};
  }
  const auto reach = [&] {
    snapshots_.add(*now_);
    Pattern from = snapshots_.latest_by(generation);
    if (from.generation() <= now_->generation() && now_->generation() <= generation) from = *now_;
    return from.advance(generation - from.generation(), watch);
  };
  const Pattern before = *now_;
  // If the new generation cannot be shown, go back to the one that is on the screen.
  absl::Cleanup back = [&] { now_ = before; };
  try {
    now_ = reach();
  } catch (const Error& error) {
    if (error.failure() != Failure::kMemory || !snapshots_.forget()) throw;
    watch = {};
    now_ = reach();
  }
  show();
  std::move(back).Cancel();
}

// The goal may depend on the generation, or on the goal of a journey that is under way.
void Session::set_out_for(const std::function<BigInt(const BigInt&)>& goal_from) {
  const auto earlier = journey();
  const BigInt goal = goal_from(earlier ? earlier->goal : now_->generation());
  const BigInt& first = snapshots_.first().generation();
  if (goal < first)
    throw Error(Failure::kUsage,
                "The pattern was opened or last edited at generation " + brief(first));
  tell([&](News& /*news*/) {
    journey_ = {goal, snapshots_.latest_by(goal).generation(), Clock::now()};
  });
}

void Session::show() {
  Frame frame = {Scene(*now_, scene_bytes_), now_->rule(),       now_->states(),
                 now_->generation(),         now_->population(), now_->bounding_box()};
  count_selection();
  tell([&](News& news) { news.frame = std::move(frame); });
}

void Session::tell(const std::function<void(News&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(news_);
  }
  wake_();
}

void Session::end_journey() {
  tell([this](News& /*news*/) { journey_.reset(); });
}

void Session::start_run(const Pattern& pattern) {
  now_ = pattern;
  snapshots_.start_from(pattern);
  is_soup_ = false;
  end_journey();
}

void Session::start_from(const Pattern& pattern, const std::string& name) {
  start_run(pattern);
  undo_.clear();
  show();
  tell([&](News& news) { news.name = name; });
}

void Session::edit(const Pattern& pattern, bool undoable) {
  edited_ = true;
  if (undoable) undo_.push_back(*now_);
  if (undo_.size() > kMostUndo) undo_.pop_front();
  start_run(pattern);
  show();
}

void Session::step() {
  request([this] { advance(1); });
}

void Session::step_back() {
  request([this] { set_out_for([](const BigInt& from) { return from - 1; }); });
}

void Session::go_to(std::string text) {
  std::erase(text, ' ');
  request([this, text = std::move(text)] {
    const auto number = parse_number(text);
    if (!number)
      throw Error(Failure::kUsage, "Type one generation, such as 1000, 1e9, 2^64, +256 or -100");
    const bool relative = text.starts_with('+') || text.starts_with('-');
    set_out_for([&](const BigInt& from) { return relative ? from + *number : *number; });
  });
}

void Session::set_rule(std::string rule) {
  request([this, rule = std::move(rule)] {
    edit(now_->with_rule({rule, command_.rules.folders}), true);
  });
}

Pattern Session::without(const Rect& rect) const {
  return now_->combined(now_->cropped(rect), SetOperation::kDifference);
}

// A pattern's own grid may have no room for a move, so its cells are first copied to an unbounded
// rule that allows all 256 states.
Pattern Session::unbounded(const Pattern& pattern) const {
  return universe_->parse("x = 0, y = 0, rule = /2/256").combined(pattern, SetOperation::kUnion);
}

void Session::send_cells(const Rect& rect) {
  constexpr int kMostCells = 20'000'000;
  const Pattern cells = now_->cropped(rect);
  if (cells.population() > kMostCells)
    throw Error(Failure::kUsage, "That is over 20 million cells, too many for the clipboard");
  // Lines before the header are about the whole pattern and its place. Only under a blinking
  // background does the generation matter.
  std::string text = cells.text();
  const Pattern nothing = cells.cropped({});
  const bool blinks_now = cells.generation().bit(0) && nothing.advance(1) != nothing;
  text = (blinks_now ? "#CXRLE Gen=1\n" : "") + text.substr(text.find("\nx = ") + 1);
  tell([&](News& news) {
    news.clipboard = std::move(text);
    news.message = "Copied " + cells.population().str() + " cells";
  });
}

void Session::copy(const Rect& rect) {
  request([=, this] { send_cells(rect); });
}

void Session::cut(const Rect& rect) {
  request_edit([=, this] {
    send_cells(rect);
    edit(without(rect), true);
  });
}

void Session::erase(const Rect& rect) {
  request_edit([=, this] { edit(without(rect), true); });
}

void Session::rearrange(const Rect& from, Turn turn, const Rect& to) {
  request_edit([=, this] {
    absl::Cleanup back = [&] { tell([&](News& news) { news.unmoved = from; }); };
    const Rect turned = turn(from);
    const Pattern cells =
        unbounded(now_->cropped(from)).turned(turn).moved(to.x - turned.x, to.y - turned.y);
    edit(without(from).combined(cells, SetOperation::kUnion), true);
    std::move(back).Cancel();
  });
}

void Session::reset() {
  request([this] {
    now_ = snapshots_.first();
    show();
  });
}

void Session::undo() {
  request_edit([this] {
    if (undo_.empty()) return tell([](News& news) { news.message = "Nothing to undo"; });
    const Pattern earlier = undo_.back();
    undo_.pop_back();
    edit(earlier, false);
  });
}

void Session::clear() {
  request([this] { edit(now_->cropped({}), true); });
}

void Session::paint(Places places, int state, bool starts_stroke) {
  request_edit(
      [=, this, places = std::move(places)] { edit(now_->painted(places, state), starts_stroke); });
}

void Session::paste(std::string text, std::pair<BigInt, BigInt> place) {
  request_edit([this, text = std::move(text), place = std::move(place)] {
    const Pattern pasted = universe_->parse(text, {.folders = command_.rules.folders});
    if (!command_.rules.rule && (is_soup_ || now_->population() == 0)) {
      edit(pasted, true);
      return tell([](News& news) { news.name = "pasted"; });
    }

    const Rect box = pasted.bounding_box().value_or(Rect());

    edit(now_->combined(unbounded(pasted).moved(place.first - box.x - box.width / 2,
                                                place.second - box.y - box.height / 2),
                        SetOperation::kUnion),
         true);
    if (pasted.rule() != now_->rule())
      tell([&](News& news) { news.message = "The pasted cells were for " + pasted.rule(); });
  });
}

void Session::open(std::string path) {
  request([this, path = std::move(path)] {
    try {
      start_from(universe_->load(path, command_.rules), file_name(path));
    } catch (const Error&) {
      rethrow_naming(path);
    }
    tell([&](News& /*news*/) { unsaved_ = false; });
  });
}

void Session::save(std::string path) {
  request([this, path = std::move(path)] {
    now_->save(path);
    tell([&](News& news) {
      unsaved_ = false;
      news.saved = true;
      news.message = "Saved " + path;
    });
  });
}

}  // namespace hashlife::cli
