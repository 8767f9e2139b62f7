#pragma once

// What things cost, as measured. The unit is the time that the recursion takes to compute one
// square that the memo lacks, about a tenth of a microsecond.
namespace hashlife::costs {

// Dense tiles.
inline constexpr double kTilePass = 0.55;   // Four generations of one tile under Life.
inline constexpr double kIdleSite = 0.003;  // Passing over a site that needs no work, for a round.
inline constexpr double kEmptyRound = 2;
inline constexpr double kTileSetUp = 1000;
inline constexpr double kSiteConversion = 8;  // Copying a site out of the tree, and back.

constexpr double of_tile_conversion(double sites) { return kTileSetUp + sites * kSiteConversion; }

// What hashing would spend on a window that it has never seen, and on a site before the memo knows
// it.
inline constexpr double kNovelWindow = 1.2;
inline constexpr double kSiteWarmUp = 30;

// Lists of cells: looking at all the neighbours of one that has changed.
inline constexpr double kChangedCell = 0.4;
// So many cells of their array are as dear to convert as a site of tiles.
inline constexpr double kCellsPerSite = 64;

// Signal tracing: testing a square that has not been seen for changes.
inline constexpr double kStillnessTest = 0.7;
// Asking the memo about a zone, and computing one that it lacks, beside its inner zones.
inline constexpr double kZoneLookup = 1;
inline constexpr double kZoneLookupPerSquare = 0.02;
inline constexpr double kZone = 2;
inline constexpr double kZonePerSquare = 0.15;
// Comparing a signal's place with one inner zone, and a tick of the base case beside its cells.
inline constexpr double kSignalPlacing = 0.02;
inline constexpr double kSignalTick = 0.5;

// Wolfram's rules: putting a cell into the tree, and stepping a word of them.
inline constexpr double kRowCell = 1.0 / 256;
inline constexpr double kRowWord = 0.01;

// Flat grids. A row is 384 cells of a two-state grid.
inline constexpr double kFlatSetUp = 200;
inline constexpr double kLeafConversion =
    3;  // Copying a leaf's worth of the grid out of the tree, and back.
inline constexpr double kPatchCellConversion = 0.003;
inline constexpr double kFlatPass = 1;
inline constexpr double kRowGather = 0.04;  // Loading and storing a row, once in each pass.
inline constexpr double kRowGeneration = 0.015;

// Copying what lies beyond a bounded grid's edges and cropping it again, for each level of the
// tree.
inline constexpr double kEdgesPerLevel = 30;
// Planning a jump of a small pattern, beside the squares that it computes.
inline constexpr double kSmallJump = 20;
// The bounding box and the digest that a period search takes after each step.
inline constexpr double kSighting = 100;

}  // namespace hashlife::costs
