// What a worker of the cluster computes for one source.
#include "engine/jobs/report.h"
#include "engine/python/bindings.h"

namespace hashlife::python {
namespace {

// As hashlife._worker.Request.
struct Query {
  explicit Query(const py::object& request)
      : command(request.attr("command").cast<std::string>()),
        generations(request.attr("generations").cast<std::vector<std::string>>()),
        until(until_of({.query = AnalysisQuery{request.attr("until").cast<RuleName>()}})),
        rule(request.attr("rule").cast<RuleName>()),
        least_lifespan(request.attr("least_lifespan").cast<std::int64_t>()) {}

  std::string command;
  Generations generations;
  std::optional<Generations> until;
  RuleName rule;
  std::int64_t least_lifespan;
};

// Returns a row as a dict with the same keys and values as the command line's JSON.
py::dict record_of(const Row& row, const PatternSource& source) {
  py::dict record;
  for (const Field& field : row.outcome) {
    if (field.value) record[py::cast(field.name)] = decoded(*field.value);
  }
  if (!source.name.empty()) record["name"] = decoded(source.name);
  for (const Field& field : row.answer)
    record[py::cast(field.name)] =
        field.members.empty() ? py::cast(field.value) : py::dict(py::cast(field.members));
  return record;
}

// Totals travel as their text, in a record with that one field.
Row row_of_totals(const Totals& totals) { return {.answer = {{"totals", totals.text()}}}; }

Row failure_row(const PatternSource& source, const Query& query, const Error& error) {
  if (query.command != "totals")
    return row_of(source.path, error,
                  query.command == "batch" ? fields_of(Record()) : fields_of(Analysis()));
  Totals totals;
  totals.add(source.path, error, source.count);
  return row_of_totals(totals);
}

py::dict failure_record(const PatternSource& source, const py::object& request,
                        const std::string& cause) {
  return record_of(failure_row(source, Query(request), Error(Failure::kFile, cause)), source);
}

// Returns at most `most` records, after skipping `first` of them, and whether more follow. `folder`
// has the rule files, in place of the source's own.
std::pair<py::list, bool> records_of(const HostPointer& host, PatternSource source,
                                     const py::object& request, const Path& folder,
                                     std::optional<double> seconds, std::size_t first,
                                     std::size_t most, const py::object& poll) {
  struct Full : std::exception {};
  const Query query(request);
  const RuleOptions rules = {query.rule, {folder}};
  source.folder.reset();
  std::vector<Row> rows;
  const auto work = [&] {
    const auto load = [&] { return source.load(host->universe(), rules); };
    if (query.command == "totals") {
      rows.push_back(row_of_totals(
          Totals::of(host->universe(), source, load, rules, query.until, query.least_lifespan)));
    } else if (query.command == "analyze") {
      rows.push_back(analysis_row(source.path, load(), query.until));
    } else {
      evaluate(load(), {.generations = query.generations, .passed_over = first},
               [&](const Record& record) {
                 if (rows.size() == most) throw Full();
                 rows.push_back(row_of(source.path, fields_of(record)));
               });
    }
  };
  bool more = false;
  try {
    host->call(work, {.timeout = time_limit(seconds), .poll = poll});
  } catch (const Full&) {
    more = true;
  } catch (const Error& error) {
    rows.push_back(failure_row(source, query, error));
  }
  py::list records;
  for (const Row& row : rows) records.append(record_of(row, source));
  return {records, more};
}

void check_request(const py::object& request, const Folders& rules) {
  if (const Query query(request); query.rule) canonical_rule({query.rule, rules});
}

}  // namespace

void define_records(py::module_& module) {
  module.def("records", records_of);
  module.def("failure_record", failure_record);
  module.def("check_request", check_request);
}

}  // namespace hashlife::python
