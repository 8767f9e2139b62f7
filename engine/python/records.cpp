#include "engine/jobs/file_list.h"
#include "engine/jobs/row.h"
#include "engine/python/bindings.h"

namespace hashlife::python {
namespace {

// Returns a row as a dict with the same keys and values as the command line's JSON.
py::dict record_of(const Row& row) {
  py::dict record;
  for (const Field& field : row.outcome) {
    if (field.value) record[py::cast(field.name)] = decoded(*field.value);
  }
  for (const Field& field : row.answer) record[py::cast(field.name)] = field.value;
  return record;
}

py::dict failure_record(const Path& name, const std::string& cause) {
  return record_of(row_of(name, Error(Failure::kFile, cause), fields_of(Record())));
}

// Returns at most `most` records of one file, after skipping `first` of them, and whether more
// follow.
std::pair<py::list, bool> records_of(const HostPointer& host, const Path& path, const Path& name,
                                     const std::vector<std::string>& generations,
                                     const RuleName& rule, const Folders& rules,
                                     std::optional<double> seconds, std::size_t first,
                                     std::size_t most, const py::object& poll) {
  struct Full : std::exception {};
  constexpr double kForEver = 1e9;
  const Request request = {.path = path,
                           .rules = {rule, rules},
                           .generations = Generations(generations),
                           .passed_over = first};
  Host::CallOptions options = {.poll = poll};
  if (seconds && *seconds < kForEver)
    options.timeout =
        std::chrono::round<Control::Clock::duration>(std::chrono::duration<double>(*seconds));
  std::vector<Record> found;
  std::optional<Error> failure;
  bool more = false;
  const auto keep = [&](const Record& record) {
    if (found.size() == most) throw Full();
    found.push_back(record);
  };
  try {
    host->call([&] { evaluate(host->universe(), request, keep); }, options);
  } catch (const Full&) {
    more = true;
  } catch (const Error& error) {
    failure = error;
  }
  py::list records;
  for (const Record& record : found) records.append(record_of(row_of(name, fields_of(record))));
  if (failure) records.append(record_of(row_of(name, *failure, fields_of(Record()))));
  return {records, more};
}

void check_request(const std::vector<std::string>& generations, const RuleName& rule,
                   const Folders& rules) {
  static_cast<void>(Generations(generations));
  if (rule) canonical_rule({rule, rules});
}

py::list list_files(const std::vector<Path>& paths) {
  const Control control;
  FileList files(control, "");
  for (const Path& path : paths) files.add(path);
  py::list listed;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const auto problem = files.problem(file);
    listed.append(
        py::make_tuple(py::module_::import("os").attr("fsdecode")(py::bytes(files.path(file))),
                       problem ? RuleName(problem->what()) : std::nullopt));
  }
  return listed;
}

}  // namespace

void define_records(py::module_& module) {
  module.def("records", records_of);
  module.def("list_files", list_files);
  module.def("failure_record", failure_record);
  module.def("check_request", check_request);
}

}  // namespace hashlife::python
