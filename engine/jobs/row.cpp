#include "engine/jobs/row.h"

#include <absl/strings/str_join.h>

#include <array>
#include <cmath>

namespace hashlife {
namespace {

std::vector<Field> outcome_fields(const std::string& file, Status status,
                                  const std::optional<std::string>& error) {
  return {{"file", file}, {"status", name_of(status)}, {"error", error}};
}

Field number_field(std::string_view name, const std::optional<BigInt>& value) {
  return {name, value ? std::optional(value->str()) : std::nullopt, true};
}

Field fraction_field(std::string_view name, std::optional<double> value) {
  return {name, value ? std::optional(two_decimals(*value)) : std::nullopt, true};
}

Field census_field(const Analysis& found) {
  Field field = {"census"};
  for (const auto& object : found.census)
    field.members.emplace_back(object.apgcode, absl::StrCat(object.count));
  if (!field.members.empty())
    field.value = absl::StrJoin(field.members, " ", absl::PairFormatter(":"));
  return field;
}

}  // namespace

std::string two_decimals(double value) {
  const std::int64_t hundredths = std::llround(value * 100);
  return absl::StrCat(hundredths / 100, ".", absl::Dec(hundredths % 100, absl::kZeroPad2));
}

std::vector<Field> fields_of(const Analysis& found) {
  const auto& cycle = found.cycle;
  return {
      {"rule", found.rule},
      {"kind", found.kind_name()},
      number_field("period", found.period),
      number_field("dx", found.dx),
      number_field("dy", found.dy),
      {"speed", found.speed()},
      number_field("settles_at", found.settles_at),
      number_field("population", found.population),
      {"apgcode", found.apgcode},
      {"growth", found.growth()},
      number_field("looked_until", found.looked_until),
      census_field(found),
      {"engine", found.engine_name()},
      number_field("engine_period", found.engine_period),
      number_field("regular_from", found.regular_from),
      number_field("min_population", cycle ? std::optional(cycle->min_population) : std::nullopt),
      number_field("max_population", cycle ? std::optional(cycle->max_population) : std::nullopt),
      fraction_field("heat", cycle ? std::optional(cycle->heat) : std::nullopt),
      number_field("rotor", cycle ? cycle->rotor : std::nullopt),
      number_field("stator", cycle ? cycle->stator : std::nullopt),
      fraction_field("volatility", found.volatility())};
}

std::vector<Field> fields_of(const Record& record) {
  const auto box_field = [&box = record.bounding_box](std::string_view name, BigInt Rect::*part) {
    return number_field(name, box ? std::optional((*box).*part) : std::nullopt);
  };
  return {{"rule", record.rule},
          number_field("generation", record.generation),
          number_field("population", record.population),
          box_field("x", &Rect::x),
          box_field("y", &Rect::y),
          box_field("width", &Rect::width),
          box_field("height", &Rect::height),
          {"digest", record.digest}};
}

Status status_of(const Error& error) {
  if (error.failure() == Failure::kNeverMet) return Status::kNever;
  if (error.failure() == Failure::kTimeout) return Status::kTimeout;
  return error.failure() == Failure::kMemory ? Status::kMemory : Status::kError;
}

const char* name_of(Status status) {
  constexpr std::array<const char*, kStatusCount> kNames = {"ok", "error", "timeout", "memory",
                                                            "never"};
  return kNames[static_cast<std::size_t>(status)];
}

Row row_of(const std::string& file, std::vector<Field> answer) {
  return {outcome_fields(file, Status::kOk, std::nullopt), std::move(answer), true};
}

Row row_of(const std::string& file, const Error& error, std::vector<Field> answer) {
  Row row = {outcome_fields(file, status_of(error), error.what()), std::move(answer)};
  for (Field& field : row.answer) field.value.reset();
  return row;
}

}  // namespace hashlife
