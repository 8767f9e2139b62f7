#include "engine/analysis/analysis.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>

namespace hashlife {

const char* Analysis::kind_name() const {
  constexpr std::array kNames = {"empty", "still-life", "oscillator", "spaceship", "settles",
                                 "dies",  "gun",        "growth",     "unknown"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::optional<std::string> Analysis::growth() const {
  if (!degree) return std::nullopt;
  return *degree == 1 ? "linear" : "quadratic";
}

std::optional<std::string> Analysis::engine_name() const {
  constexpr std::array kNames = {"puffer", "rake", "breeder"};
  return engine ? std::optional(kNames[static_cast<std::size_t>(*engine)]) : std::nullopt;
}

std::optional<double> Analysis::volatility() const {
  if (!cycle || !cycle->rotor) return std::nullopt;
  return cycle->rotor->approximately() / (*cycle->rotor + *cycle->stator).approximately();
}

std::optional<std::string> Analysis::speed() const {
  if (!period || !dx || !dy || (*dx == 0 && *dy == 0)) return engine_speed;
  return speed_text(*dx, *dy, *period);
}

std::string speed_text(const BigInt& dx, const BigInt& dy, const BigInt& period) {
  const BigInt across = abs(dx);
  const BigInt down = abs(dy);
  const BigInt common = gcd(gcd(across, down), period);
  const BigInt most = std::max(across, down) / common;
  const BigInt least = std::min(across, down) / common;
  const std::string light = period == common ? "c" : "c/" + (period / common).str();
  if (least != 0 && least != most)
    return absl::StrCat("(", most.str(), ",", least.str(), ")", light);
  return absl::StrCat(most == 1 ? "" : most.str(), light, least == 0 ? " orthogonal" : " diagonal");
}

std::optional<std::string> Object::direction() const {
  if (dx == 0 && dy == 0) return std::nullopt;
  return absl::StrCat(dy == 0 ? "" : (dy < 0 ? "N" : "S"), dx == 0 ? "" : (dx < 0 ? "W" : "E"));
}

}  // namespace hashlife
