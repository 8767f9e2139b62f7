#include "cli/row.h"

namespace hashlife::cli {
namespace {

std::vector<Field> outcome_fields(const std::string& file, const char* status,
                                  const std::optional<std::string>& error) {
  return {{"file", file}, {"status", status}, {"error", error}};
}

Field number_field(std::string_view name, const BigInt& value) {
  return {.name = name, .value = value.str(), .is_number = true};
}

std::vector<Field> answer_fields(const Record& record) {
  const auto box_field = [&box = record.bounding_box](std::string_view name, BigInt Rect::*part) {
    return box ? number_field(name, (*box).*part) : Field{name, std::nullopt, true};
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

const char* status_of(Failure failure) {
  if (failure == Failure::kTimeout) return "timeout";
  return failure == Failure::kMemory ? "memory" : "error";
}

}  // namespace

Row row_of(const std::string& file, const Record& record) {
  return {outcome_fields(file, "ok", std::nullopt), answer_fields(record), true};
}

Row row_of(const std::string& file, const Error& error) {
  Row row = {outcome_fields(file, status_of(error.failure()), error.what()), answer_fields({})};
  for (Field& field : row.answer) field.value.reset();
  return row;
}

}  // namespace hashlife::cli
