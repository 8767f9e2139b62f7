#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "cli/commands/pictures.h"
#include "cli/view/pace.h"
#include "cli/view/snapshots.h"

namespace hashlife::cli {

// Owns the pattern in the window, and steps and edits it on a thread of its own. Each request
// returns at once and interrupts any jump in progress. Its result comes later as News.
class Session {
 public:
  struct Frame {
    Scene scene;
    std::string rule;
    int states;
    BigInt generation;
    BigInt population;
    std::optional<Rect> box;
  };
  struct Count {
    Rect rect;
    BigInt population;
  };
  // The way to a generation that the user has asked for.
  struct Journey {
    BigInt goal;
    BigInt reached;
    Control::Clock::time_point start;
  };
  struct News {
    std::optional<Frame> frame;
    std::optional<std::string> name;  // The name of a pattern that was just opened.
    std::optional<std::string> message;
    bool saved = false;
    std::optional<Count> selected;  // For the latest frame.
    std::optional<std::string> clipboard;
    std::optional<Rect> unmoved;  // Where cells that could not be moved have stayed.
  };
  using Places = std::vector<std::pair<BigInt, BigInt>>;

  // Throws if the first pattern cannot be read. `wake` is called on the session's thread.
  Session(const ViewCommand& command, std::function<void()> wake);
  ~Session();

  News take_news();
  [[nodiscard]] bool playing();
  [[nodiscard]] bool has_unsaved_drawing();

  [[nodiscard]] std::optional<Journey> journey();

  void play(bool playing, const Pace& pace);
  // Ends play and any journey. The pattern stays as it is shown.
  void stop();
  void step();
  void step_back();
  // Takes one generation as the command line does, or a number back as in "-100".
  void go_to(std::string text);
  void set_rule(std::string rule);

  // Asks for the population of a rectangle, now and in each later frame.
  void select(const std::optional<Rect>& rect);
  // Sends the cells as RLE.
  void copy(const Rect& rect);
  void cut(const Rect& rect);
  void erase(const Rect& rect);
  // Turns the cells of `from`, and adds them to those of `to`.
  void rearrange(const Rect& from, Turn turn, const Rect& to);
  // Goes back to the pattern as it was last opened or edited.
  void reset();
  void undo();
  void clear();
  // Sets cells to `state`. All the calls for one stroke of the mouse make a single step for undo().
  void paint(Places places, int state, bool starts_stroke);
  // Adds the pattern in `text`, centred on `place`. If the current pattern is empty or the opening
  // soup, and the user gave no rule, the pasted one replaces it instead.
  void paste(std::string text, std::pair<BigInt, BigInt> place);
  void open(std::string path);
  void save(std::string path);

 private:
  using Clock = Control::Clock;

  void request(std::function<void()> action);
  void request_edit(std::function<void()> action);
  void work();
  void attempt(const std::function<void()>& action);
  void advance(const BigInt& generations);
  void arrive_at(const BigInt& generation);
  void set_out_for(const std::function<BigInt(const BigInt&)>& goal_from);
  void count_selection();
  void send_cells(const Rect& rect);
  [[nodiscard]] Pattern without(const Rect& rect) const;
  [[nodiscard]] Pattern unbounded(const Pattern& pattern) const;
  void end_journey();
  void start_run(const Pattern& pattern);
  void start_from(const Pattern& pattern, const std::string& name);
  void edit(const Pattern& pattern, bool undoable);
  void show();
  void tell(const std::function<void(News&)>& change);

  ViewCommand command_;
  std::function<void()> wake_;
  Control control_;
  std::size_t scene_bytes_ = 0;

  // Once the session's thread has started, only it uses these.
  std::optional<Universe> universe_;
  Snapshots snapshots_;  // From the pattern as it was last opened or edited.
  std::optional<Pattern> now_;
  std::deque<Pattern> undo_;
  bool is_soup_ = false;
  bool edited_ = false;  // Whether the current request has edited the pattern.

  std::mutex mutex_;  // Guards all below.
  std::condition_variable changed_;
  std::deque<std::function<void()>> requests_;
  News news_;
  Pace pace_;
  std::optional<Journey> journey_;
  std::optional<Rect> selection_;
  bool count_due_ = false;
  bool playing_ = false;
  bool stepping_ = false;
  bool closing_ = false;
  // Edits that are still queued count as unsaved, so that quitting at once does not lose them.
  std::size_t waiting_edits_ = 0;
  bool unsaved_ = false;
  std::thread thread_;
};

}  // namespace hashlife::cli
