#pragma once

#include <cstdint>

// Every number by which the adaptive policy decides. Amounts of work are in the units of costs.h.
namespace hashlife::policy {

// --- The lengths of jumps.

// A jump makes a pass over all levels above its own, which is dear next to a shorter jump than
// this.
inline constexpr int kFirstJumpLog2 = 8;
// A jump counts as cheap, and the next pair is longer, if it cost less than the caller's gap or
// than this part of all jumps so far. Without the second, a long run would never gain from the
// higher levels.
inline constexpr double kCheapPart = 1.0 / 64;
// Jumps that cost less than this for each doubling grow by several doublings at once, or 10^1000
// would take thousands of them.
inline constexpr double kTrivialPerDoubling = 1024;
// They grow by two doublings, and by one more for every so many that they have made.
inline constexpr int kDoublingsPerExtraStride = 16;
// A jump that costs this many times a cheap one, and the last one, has met a change in the pattern.
// Shorter jumps will do better.
inline constexpr double kOverrunFactor = 4;

// --- The clock. The right one saves up to two thirds of a machine's squares, and a wrong one can
// double them.

// Samples are first looked at after this much hashing, and again each time that has grown so many
// times.
inline constexpr double kCostBeforeClockGuess = 250'000;
inline constexpr double kClockGuessGrowth = 6;
// A guess costs this part of the hashing so far. It looks at no fewer windows than the first number
// while some clock seems possible, and the second otherwise.
inline constexpr double kClockGuessPart = 1.0 / 100;
inline constexpr int kWindowsForClock = 16;
inline constexpr int kWindowsForNoClock = 6;
// A new clock starts with nothing in the memo, so the goal must be this many times as far off as
// the generations stepped.
inline constexpr int kLeastLeftForClock = 4;
// A large machine's first jump is its dearest. If it has this far to go, that jump is broken off
// for a guess.
inline constexpr int kLeastLeftToBreakOff = 1 << 12;
// A clock that has the first share of the windows is taken where no race can be run. One with the
// second share gets a race, unless it has lost one. A clock in use must race to stay if it falls
// below the second, and is dropped below the third.
inline constexpr double kSureClockShare = 0.55;
inline constexpr double kLikelyClockShare = 0.35;
inline constexpr double kLostClockShare = 0.08;
// In a race it must do the run so far again for this part of the cost. That run is no dearer than
// the second number, since a lost race is wasted.
inline constexpr double kRaceCostShare = 0.65;
inline constexpr double kMostRaceCost = 4e6;
// A race ends on a multiple of an aligned length, which is about this part of it.
inline constexpr int kRacePieces = 8;

// --- Series. Goals are reached one from the other, or by side trips from aligned generations.

// Goals that cost less than this are not worth a trial. One begins with an empty memo, so the
// series must have cost as much as so many goals.
inline constexpr double kLeastGoalCost = 2000;
inline constexpr double kGoalsBeforeTrial = 48;
inline constexpr int kLeastGoalsInTurn = 4;
// The cost of a generation is averaged over about this many goals.
inline constexpr double kGoalsToSmooth = 2;
// A trial lasts until the series' cost has grown the first so many times, and the winner goes on
// until it has grown the second.
inline constexpr double kSeriesTrialGrowth = 1.125;
inline constexpr double kSeriesWinnerGrowth = 4;

// A call goes on from where the last one's side trip began, unless that trip was more than so many
// times as long as the call.
inline constexpr int kLongestUndoneSideTrip = 4;

// --- Lack of memory.

// A shorter jump holds fewer generations at once. Each failure cuts the length by 2^4, down to 2^3,
// and after so many the run fails.
inline constexpr int kShorteningLog2 = 4;
inline constexpr int kShortestJumpLog2 = 3;
inline constexpr int kMostShortenings = 3;

// --- Streams. Layers cost up to twice as much as plain squares, unless ships do pass each other.

// A jump with fewer squares of passing ships is too small a sample, and has too little to save.
inline constexpr double kLeastPassingSquares = 24000;
// Layers go on if passing ships make up this share of a jump, along each axis that has the second
// share of those.
inline constexpr double kLeastPassingShare = 0.5;
inline constexpr double kLeastAxisShare = 1.0 / 8;
// Looking at samples that hold no passing ships may cost this part of the jump.
inline constexpr double kMostWastedOnSamples = 1.0 / 300;
// Layers are judged only by a jump with this many layered squares.
inline constexpr std::uint64_t kLeastLayered = 3000;
// They stay on if one in so many of those is stepped apart. Near a machine most are not, even where
// layers win many times over.
inline constexpr std::uint64_t kLayeredPerParted = 64;
// After a trial that failed, the next waits until the work has grown this many times.
inline constexpr double kStreamRest = 4;
// A shorter jump would end before the sorting into layers had paid.
inline constexpr int kShortestWithStreams = 1024;
// Sorting costs much however short the jump, so jumps grow by up to so many doublings when layers
// go on.
inline constexpr int kMostDoublingsForStreams = 6;
// That first jump is still a trial, so it must fit this many times in what is left.
inline constexpr int kStreamTrialsInLeft = 2;

// --- Signals. Tracing them can be a hundred times as fast as hashing, or several times as slow.

// They are first counted after this much work, and then each time that has grown so many times.
inline constexpr double kCostBeforeSignals = 40'000;
inline constexpr double kSignalRest = 4;
// A methuselah has few signals too, but they are ever new, and the vector kernels are quick at
// that. Under those rules the last stretch must have been a jump with so many squares for each base
// case.
inline constexpr std::uint64_t kSquaresPerBaseCaseForSignals = 4;
// While they are traced, they are counted again after this much.
inline constexpr double kCostBetweenSignalCounts = 10'000;
// Tracing gains little from long stretches, and short ones show early that it has met a salvo.
inline constexpr double kGapWithSignals = 500'000;
// The other ways then take that stretch, for up to so many times what it has cost. If there are too
// many signals at a count, they get this part of the run's cost, or so many times the count's.
inline constexpr double kWaitPerOverrun = 4;
inline constexpr double kWaitPartForCrowd = 1.0 / 16;
inline constexpr double kWaitPerCount = 32;
// Tracing starts with an empty memo, so the goal must be so many times as far off as the run is
// long. Calls must not be too short either.
inline constexpr double kLeastAheadForSignals = 3;
inline constexpr int kShortestWithSignals = 256;
// It counts ticks in 64 bits, so only hashing and periods can go far beyond this.
inline constexpr double kLongestWithSignals = 0x1p56;
// These count the leaves in which cells change. With more than the last, tracing seldom pays.
inline constexpr double kFewSignals = 16;
inline constexpr double kManySignals = 64;
inline constexpr std::size_t kMostSignals = 160;
// The cost of the other ways is forecast as a power of the generation. One signal keeps meeting the
// memo in new phases, so that the exponent is 1. Many are more often guns, which the memo soon
// knows.
inline constexpr double kCostExponentOfManySignals = 0.5;
// The turn on which the forecast rests must have made the run this much longer, or rounding hides
// it.
inline constexpr double kLeastTurnGrowth = 1 + 1e-9;
// Tracing may fall behind by this part of the forecast for the run, which looks so many doublings
// ahead. The part shrinks with more than a few signals, and halves with each turn that is lost.
inline constexpr double kSignalSlackPart = 0.1;
inline constexpr int kDoublingsForecastForSignals = 8;

// --- Dense tiles.

inline constexpr int kShortestWithTiles = 32;
// A jump was spent on chaos if more than this share of its squares were base cases.
inline constexpr double kChaosShare = 0.4;
// A trial of tiles costs about this much for each leaf. It may cost a part of what chaos has lately
// cost hashing, and a part of what hashing would still spend.
inline constexpr double kTrialCostPerLeaf = 6;
inline constexpr double kTrialPartOfChaos = 1.0 / 16;
inline constexpr double kTrialPartOfRest = 0.5;
// A pattern that grows at a front leaves behind as many leaves as it has cost, so its trial is
// affordable only while it is small. One that costs no more than the first number may take the
// second part of chaos.
inline constexpr double kSmallTrialCost = 20'000;
inline constexpr double kSmallTrialPartOfChaos = 0.5;
// A new pattern starts on tiles if it has this many leaves, and no more than a share of them, and a
// few, repeat.
inline constexpr double kLeastFreshLeaves = 128;
inline constexpr double kMostRepeatShare = 0.25;
inline constexpr double kFewRepeats = 16;
// This is the first round that skips all that has settled, so it is the one to compare with
// hashing.
inline constexpr std::int64_t kTrialRound = 3;
// What tiles save is judged on a sample, so it is averaged over this many rounds.
inline constexpr std::int64_t kRoundsToSmooth = 32;
// A pattern changes only at a front if a round costs less than this for each site. Windows that
// hashing knows still meet in ever new ways there, so each new one stands for this many.
inline constexpr double kFrontCostPerSite = 0.125;
inline constexpr double kFrontNoveltyWeight = 2.5;
// A long period looks like chaos, so hashing gets a turn each time the tiles' cost has doubled. The
// first comes after this many times the cost of converting the tree, which is more than a soup
// takes to burn out.
inline constexpr double kConversionsBeforeFirstTurn = 128;
// A goal that would cost this much can be reached only by hashing or by periods, and tiles serve
// only to burn chaos out. Among ships they do not: rounds still cost the second share of an early
// one, and save less than the third times their cost. The first turn then comes after only so many
// conversions.
inline constexpr double kCostOutOfReach = 1e10;
inline constexpr double kSteadyActivity = 0.9;
inline constexpr double kSteadySaving = 3;
inline constexpr double kConversionsIfSteady = 8;
// That turn costs this part of what the tiles have spent since the last. It is left out unless they
// have four times that sum still to spend.
inline constexpr double kHashingTurnShare = 0.25;
// After tiles have stopped or failed, hashing runs for at least this many times the cost of
// converting.
inline constexpr double kConversionsBeforeRetrial = 16;
// The shortest stretch of tiles or of a flat grid, as a multiple of the cost of converting the
// tree.
inline constexpr double kConversionsPerStretch = 64;

// --- Rows, for Wolfram's rules.

// They begin once going all the way to the goal would cost no more than so many times what chaos
// has cost hashing. The pattern may yet turn regular, so hashing sees the first part of it.
inline constexpr double kRowsPerChaos = 256;
// Each stretch builds the whole tree again. So it must add one part in so many to the rows, and may
// cost so many times that.
inline constexpr int kRowsLeftPart = 4;
inline constexpr double kRebuildsPerRowStretch = 4;

// --- Flat grids.

// The arrays may take this share of the memory.
inline constexpr double kMostFlatMemory = 1.0 / 3;
// At long range: a box with the area of so many base cases is stepped whole, however empty it is.
inline constexpr double kBaseCasesInBox = 2;
// On a bounded grid up to this area, so is a box at its edge.
inline constexpr std::int64_t kBaseCasesInGrid = 16;
// The most that a stretch spends for each cell of the box, which may meanwhile grow hollow.
inline constexpr double kLongestBoxStretch = 1;
// A run starts flat if cells lie in this share of the grid's leaves.
inline constexpr double kCrowdedShare = 1.0 / 16;
// The tree goes on until it has fallen this far behind what a flat grid would have cost, and by a
// conversion. Each turn is twice the last.
inline constexpr double kFirstTreeTurn = 4000;
// A flat grid's turn is this many times as long as the tree's.
inline constexpr double kFlatPerTreeTurn = 8;

// --- The ship probe.

// A smaller pattern is as quick to run whole, and a larger one is no single ship.
inline constexpr int kLeastShipLevel = 11;
inline constexpr int kHighestShipLevel = 40;
// It looks for periods that fit so many times in the generations left. It is not worth a try for
// less than the first length, and its outermost cells go wrong beyond the second.
inline constexpr std::int64_t kLeastShipPeriods = 4;
inline constexpr std::int64_t kShortestShipSearch = 64;
inline constexpr std::int64_t kLongestShipPeriod = 1024;
// It may cost what a short run of the whole would: so much for each leaf, or less where the memo
// would find that leaves repeat.
inline constexpr double kProbeCostPerLeaf = 8;
inline constexpr double kProbeCostPerDistinctLeaf = 24;
inline constexpr double kProbeCostForRepeats = 8192;
inline constexpr double kMostProbeCost = 1 << 18;

// --- The period search. Stretches earn it credit, as a share of their own cost.

// A run that costs less is over before a search could help. One that meets the edges of a grid is
// slow from the start.
inline constexpr double kLeastCostBeforeSearch = 20000;
inline constexpr double kLeastCostBeforeSearchAtEdges = 2000;
// A search is ordered once it has this part of that in credit, and of the cheapest jump: on a large
// pattern, its first step alone costs about as much.
inline constexpr double kLeastCreditShare = 0.25;
// Nothing is earned unless the goal is more than 2^3 times as far off as the generations stepped.
inline constexpr int kLeastDoublingsToGo = 3;
// A pattern grows if the sides of its parts have gained one part in 2^4, and a few cells, while the
// generation doubled. It earns nothing.
inline constexpr int kGrowthShareLog2 = 4;

// It travels if opposite edges have both moved further than an oscillator's do.
inline constexpr int kLeastTravel = 8;
// The memo soon learns a short period in one place, so a pattern that stays earns little.
inline constexpr double kShareIfStaying = 1.0 / 32;
// A large spaceship meets the squares at ever new offsets, so it earns more the further off the
// goal is: its own cost again for every three doublings, up to the largest share.
inline constexpr double kDoublingsForEqualShare = 3;
inline constexpr double kLargestShare = 8;
// Until a run has cost this much, what travels is as likely a rake whose output has yet to show, or
// a ship that the memo will soon know. It earns no more than a pattern that stays.
inline constexpr double kLeastCostOfLargeShip = 250'000;
// A pattern that has cost fewer units than its sides have cells is very sparse. It is more likely
// scattered ships, whose outermost ones happen to fly the same way, so it earns less.
inline constexpr double kShareIfSparse = 0.125;
// While it travels, jumps stop growing once they cost this part of the run, and the second number.
inline constexpr double kGapPartWhileSearching = 1.0 / 16;
inline constexpr double kLeastGapWhileSearching = 100'000;
// At the edges of a bounded grid every generation costs time, and only a period can end that. A
// flat grid is mostly chaos that has yet to settle.
inline constexpr double kShareAtEdges = 2;
inline constexpr double kShareIfFlat = 0.5;
// The pattern may have settled since a search began, so it begins again each time the cost has
// grown this many times.
inline constexpr double kRestartGrowth = 64;
inline constexpr double kRestartGrowthAtEdges = 2;

// --- Taking a pattern apart into its objects, which is tried if it does not grow.

// It is tried only after a jump with so many squares for each base case.
inline constexpr std::uint64_t kSquaresPerBaseCaseIfSettled = 32;
// A try may cost this part of what the run will have cost after so many more doublings, if its cost
// goes on growing as it has.
inline constexpr double kTakeApartPart = 1.0 / 16;
inline constexpr int kDoublingsForecast = 6;
// The end of a series is not known, so it is taken to last so many more doublings. Its stride must
// be long enough for periods to fit.
inline constexpr int kDoublingsLeftInSeries = 2;
inline constexpr int kLeastStrideToTakeApart = 1024;
// The first waits until it can have this much, and each other one for so many times the last.
inline constexpr double kLeastTakeApartCost = 200'000;
inline constexpr double kTakeApartGrowth = 4;

}  // namespace hashlife::policy
