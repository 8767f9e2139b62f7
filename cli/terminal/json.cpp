#include <nlohmann/json.hpp>

#include "cli/terminal/printer.h"

namespace hashlife::cli {

std::string json_line(const Row& row) {
  using Json = nlohmann::ordered_json;
  Json object;
  for (const Field& field : row.outcome) {
    if (field.value) object[std::string(field.name)] = *field.value;
  }
  if (!row.name.value_or("").empty()) object["name"] = *row.name;
  for (const Field& field : row.answer) {
    Json& value = object[std::string(field.name)];
    if (field.value && field.members.empty()) value = *field.value;
    for (const auto& [key, member] : field.members) value[key] = member;
  }
  return object.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) +
         "\n";
}

}  // namespace hashlife::cli
