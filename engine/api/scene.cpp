#include "engine/api/scene.h"

#include "engine/api/state.h"
#include "engine/picture/draw.h"
#include "engine/tree/edit.h"

namespace hashlife {

struct Scene::Copy {
  Copy(const PatternFile& file, std::size_t memory)
      : budget(memory),
        store(budget, never_stops),
        cells(copied(file.cells, store)),
        look(Look::of(file.rule)) {
    // Here, so that the thread that draws never waits for it.
    store.with_stack_for(cells.level(), [&] { densities.of(cells.root(), cells.leaf_level()); });
  }

  Control never_stops;
  Budget budget;
  Store store;
  Tree cells;
  Look look;
  Densities densities{store};
};

Scene::Scene(const Pattern& pattern, std::size_t memory)
    : copy_(guarded(
          [&] { return std::make_unique<Copy>(Pattern::State::of(pattern).file, memory); })) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Image Scene::draw(const Viewport& viewport, Theme theme) const {
  return guarded(
      [&] { return hashlife::draw(copy_->cells, copy_->look, viewport, theme, copy_->densities); });
}

}  // namespace hashlife
