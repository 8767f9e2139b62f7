// The library's public headers.
#pragma once

#include "engine/api/universe.h"
#include "engine/jobs/batch.h"
#include "engine/jobs/evaluate.h"
#include "engine/jobs/pictures.h"
#include "engine/jobs/plot.h"
#include "engine/jobs/totals_search.h"
