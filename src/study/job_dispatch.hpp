// Rank 0 deals runs out to itself and to the others, one for each that ends, and gets the results.
//
//   other rank                      rank 0
//   hello: capacity, inputs   -->   refuses to go on unless all have its own inputs
//                             <--   start: run, threads
//   result                    -->   stores it, and answers with the next start
//                             <--   stop
//
// A rank in trouble says so, and rank 0 reports it. Rank 0 then ends without Ranks::finish(), as
// does any rank that is killed, and the launcher ends the rest.
#pragma once

#include "study/capacity.hpp"
#include "study/runner.hpp"

namespace vrimmel {

/// Rank 0's part, which is all there is without `ranks`.
class Dealer {
 public:
  /// Waits for the other ranks. Throws InputError if one has another version or other inputs.
  /// `meanwhile` is called whenever there is nothing to do, and may throw.
  Dealer(const Design& design, const Hardware& hardware, Capacity own, Ranks* ranks,
         std::function<void()> meanwhile);

  /// As in "2 at a time on 2 threads".
  std::string describe(std::size_t runs) const;
  /// Returns when all have been delivered, in any order, and the other ranks have been let go.
  void deal(const std::vector<std::size_t>& runs, const std::function<void(RunResult)>& deliver);

 private:
  /// Room for one run at a time.
  struct Seat {
    int rank = 0;
    int threads = 1;
  };

  std::vector<Seat> seats_for(std::size_t runs) const;
  void start(std::size_t run, Seat seat);
  std::optional<RunResult> next_result();

  Ranks* ranks_;
  std::function<void()> meanwhile_;
  std::vector<Capacity> capacities_;
  Runner runner_;
};

/// The part of every other rank.
void serve_dealer(const Design& design, const Hardware& hardware, Capacity own, Ranks& ranks);

/// Tells rank 0, so that a fault that every rank meets is reported once. If the launcher has not
/// ended this process some seconds later, it returns.
void report_trouble(const std::exception& error, Ranks& ranks);

}  // namespace vrimmel
