#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "cli/commands/pictures.h"
#include "cli/view/pace.h"

namespace hashlife::cli {

// The pattern in the window, on a thread of its own. Each request returns at once and breaks off
// any step in progress; its result comes as News.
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
  struct News {
    std::optional<Frame> frame;
    std::optional<std::string> name;  // Of a pattern that was just opened.
    std::optional<std::string> message;
    bool saved = false;
  };
  using Places = std::vector<std::pair<BigInt, BigInt>>;

  // Throws if the first pattern cannot be read. `wake` is called on the session's thread.
  Session(const ViewCommand& command, std::function<void()> wake);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  News take_news();
  [[nodiscard]] bool playing();
  [[nodiscard]] bool has_unsaved_drawing();

  void play(bool playing, const Pace& pace);
  void step();
  // To the pattern as it was last opened or edited.
  void reset();
  void undo();
  void clear();
  // A stroke is one step for undo().
  void paint(Places places, int state, bool starts_stroke);
  // With its middle at the place. It replaces a pattern that is empty or the first soup.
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
  void start_from(const Pattern& pattern, const std::string& name);
  void edit(const Pattern& pattern, bool undoable);
  void show();
  void tell(const std::function<void(News&)>& change);

  ViewCommand command_;
  std::function<void()> wake_;
  Control control_;
  std::size_t scene_bytes_ = 0;

  // These are the session's thread's own.
  std::optional<Universe> universe_;
  std::optional<Pattern> start_;
  std::optional<Pattern> now_;
  std::deque<Pattern> undo_;
  bool is_soup_ = false;
  bool edited_ = false;  // By the request at hand.

  std::mutex mutex_;  // Guards all below.
  std::condition_variable changed_;
  std::deque<std::function<void()>> requests_;
  News news_;
  Pace pace_;
  bool playing_ = false;
  bool stepping_ = false;
  bool closing_ = false;
  // Edits count from when they are asked for, so that none is missed while it waits.
  std::size_t waiting_edits_ = 0;
  bool unsaved_ = false;
  std::thread thread_;
};

}  // namespace hashlife::cli
