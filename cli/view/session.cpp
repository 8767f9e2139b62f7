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
        advance(pace.step_after(now_->generation() - start_->generation()));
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
    news.message = error->what();
  });
}

void Session::advance(const BigInt& generations) {
  const absl::Cleanup no_deadline = [this] { control_.set_deadline(Clock::time_point::max()); };
  if (command_.resources.timeout) control_.set_deadline(Clock::now() + *command_.resources.timeout);
  // If the new generation cannot be shown, go back to the one that is on the screen.
  const Pattern before = std::exchange(*now_, now_->advance(generations));
  absl::Cleanup back = [&] { now_ = before; };
  show();
  std::move(back).Cancel();
}

void Session::show() {
  Frame frame = {Scene(*now_, scene_bytes_), now_->rule(),       now_->states(),
                 now_->generation(),         now_->population(), now_->bounding_box()};
  tell([&](News& news) { news.frame = std::move(frame); });
}

void Session::tell(const std::function<void(News&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(news_);
  }
  wake_();
}

void Session::start_from(const Pattern& pattern, const std::string& name) {
  start_ = now_ = pattern;
  undo_.clear();
  is_soup_ = false;
  show();
  tell([&](News& news) { news.name = name; });
}

void Session::edit(const Pattern& pattern, bool undoable) {
  edited_ = true;
  if (undoable) undo_.push_back(*now_);
  if (undo_.size() > kMostUndo) undo_.pop_front();
  start_ = now_ = pattern;
  is_soup_ = false;
  show();
}

void Session::step() {
  request([this] { advance(1); });
}

void Session::reset() {
  request([this] {
    now_ = start_;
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
    // The pasted pattern's own grid may have no room for the move, so its cells are first copied to
    // an unbounded rule that allows all 256 states.
    const Rect box = pasted.bounding_box().value_or(Rect());
    const Pattern free =
        universe_->parse("x = 0, y = 0, rule = /2/256").combined(pasted, SetOperation::kUnion);
    edit(now_->combined(
             free.moved(place.first - box.x - box.width / 2, place.second - box.y - box.height / 2),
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
