// The patterns of a batch one by one, and their totals.
#include "engine/jobs/totals_search.h"
#include "engine/python/bindings.h"

namespace hashlife::python {
namespace {

using SoupChoice = std::optional<std::tuple<std::string, std::int64_t, std::string>>;

// A list of files and soups, and how far the work on it has come.
class Batch {
 public:
  Batch(const std::vector<Path>& paths, const SoupChoice& soups)
      : request_{.query = AnalysisQuery(),
                 .paths = {paths.begin(), paths.end()},
                 .soups = soups ? std::optional(Soups{std::get<0>(*soups), std::get<1>(*soups),
                                                      std::get<2>(*soups)})
                                : std::nullopt},
        files_(list_files(request_, host_.control())) {}

  std::optional<PatternSource> next(std::int64_t soups_at_once) {
    std::optional<PatternSource> source;
    host_.call(
        [&] {
          while (!source && position_.file < files_.size()) {
            if (!series_)
              series_.emplace(files_, position_, SourceSeries::Options{soups_at_once, true},
                              host_.control());
            source = series_->next();
            if (source) return;
            series_.reset();
            position_ = {position_.file + 1, 0};
          }
        },
        {.blocking = true});
    return source;
  }

  // The sources then start from where the checkpoint has come.
  void start_totals(const std::optional<std::string>& until, const RuleName& rule,
                    const Folders& rules, const std::optional<Path>& checkpoint) {
    request_.query = AnalysisQuery{until};
    request_.rules = {rule, rules};
    request_.totals = true;
    position_ =
        search_.emplace(request_, files_, checkpoint, host_.control(), TotalsSearch::Mirror())
            .position();
  }

  void run_totals(std::optional<double> timeout, std::optional<std::size_t> memory,
                  std::optional<int> threads) {
    const BatchSettings settings = {
        .engine = {memory.value_or(0), threads.value_or(0), &host_.control()},
        .timeout = time_limit(timeout)};
    host_.call([&] { search_.value().run(settings); }, {});
  }

  TotalsSearch& search() { return search_.value(); }

 private:
  Host host_{Settings{.threads = 1}};
  ReportRequest request_;
  FileList files_;
  BatchPosition position_;
  std::optional<SourceSeries> series_;
  std::optional<TotalsSearch> search_;
};

py::tuple result_of(const Totals& totals) {
  py::list objects;
  py::list uncounted;
  py::list lifespans;
  for (const Totals::Object& object : totals.objects())
    objects.append(py::make_tuple(object.apgcode, object.name.empty() ? RuleName() : object.name,
                                  object.count, path_text(object.first)));
  for (const auto& [path, cause] : totals.uncounted())
    uncounted.append(py::make_tuple(path_text(path), decoded(cause)));
  for (const auto& [path, generations] : totals.lifespans())
    lifespans.append(py::make_tuple(path_text(path), generations));
  return py::make_tuple(totals.tally().all(), objects, uncounted, lifespans);
}

py::object bytes_or_none(const std::optional<std::string>& text) {
  return text ? py::object(py::bytes(*text)) : py::none();
}

py::tuple state_of(const PatternSource& source) {
  return py::make_tuple(
      py::bytes(source.path), py::bytes(source.name), source.number, source.count,
      bytes_or_none(source.text), source.first_line, bytes_or_none(source.folder),
      bytes_or_none(source.problem ? RuleName(source.problem->what()) : std::nullopt));
}

PatternSource source_from(const py::tuple& state) {
  const auto problem = state[7].cast<RuleName>();
  return {.path = state[0].cast<std::string>(),
          .name = state[1].cast<std::string>(),
          .number = state[2].cast<std::int64_t>(),
          .count = state[3].cast<std::int64_t>(),
          .text = state[4].cast<RuleName>(),
          .first_line = state[5].cast<std::int64_t>(),
          .folder = state[6].cast<RuleName>(),
          .problem = problem ? std::optional(Error(Failure::kFile, *problem)) : std::nullopt};
}

HostedPattern load_source(const PatternSource& source, const RuleName& rule, const Folders& rules,
                          const std::optional<HostPointer>& universe) {
  const HostPointer host = universe.value_or(default_host());
  try {
    return host->compute([&] {
      return HostedPattern(host, source.load(host->universe(), {rule, rules}));
    });
  } catch (const Error&) {
    rethrow_naming(source.path);
  }
}

}  // namespace

void define_sources(py::module_& module) {
  using Source = const PatternSource&;
  py::class_<PatternSource>(module, "Source",
                            "One pattern of a file, an archive or a seed, not yet loaded.")
      .def_property_readonly(
          "file", [](Source self) { return path_text(self.path); },
          "As in the records, such as list.rle#2.")
      .def_property_readonly(
          "name",
          [](Source self) {
            return self.name.empty() ? py::object(py::none()) : py::object(decoded(self.name));
          },
          "From the #N line of one of many patterns in a file.")
      .def_property_readonly(
          "_folder", [](Source self) { return self.folder ? path_text(*self.folder) : py::none(); })
      .def_property_readonly("_bytes",
                             [](Source self) { return self.text ? self.text->size() : 0; })
      .def("load", load_source, "rule"_a = py::none(), "rules"_a = Folders(),
           "universe"_a = py::none(), "Raises ValueError if this pattern is damaged.")
      .def("__repr__",
           [](Source self) {
             return py::str("<hashlife.Source {!r}>").format(path_text(self.path));
           })
      .def(py::pickle(&state_of, &source_from));

  py::class_<Batch>(module, "Batch")
      .def(py::init<const std::vector<Path>&, const SoupChoice&>())
      .def("next", &Batch::next)
      .def("start_totals", &Batch::start_totals)
      .def("run_totals", &Batch::run_totals)
      .def("add_totals",
           [](Batch& self, Source source, const std::string& text) {
             self.search().add(source, Totals::parse(text));
           })
      .def("save_totals", [](Batch& self) { self.search().save(); })
      .def("least_lifespan", [](Batch& self) { return self.search().totals().least_lifespan(); })
      .def("totals", [](Batch& self) { return result_of(self.search().totals()); });
}

}  // namespace hashlife::python
