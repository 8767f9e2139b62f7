#pragma once

#include "engine/jobs/plot.h"
#include "engine/picture/chart.h"

namespace hashlife {

// Adds the populations of a pattern to a series, as they become known. Of a long list it keeps
// those that a chart can show. Over a long range with no stride it picks its own generations.
void trace_curve(const Pattern& start, const Plot& request, const Progress& progress,
                 Series& series);

}  // namespace hashlife
