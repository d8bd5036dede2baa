#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "stage/stage.hpp"

namespace vrimmel::viewer {

/// What the window wants of the player.
struct Orders {
  Style style;
  bool paused = false;
  double speed = 1.0;
  std::optional<std::uint32_t> selected;

  // Carried out once.
  std::optional<double> seek;
  int steps = 0;
};

/// Simulates or reads on a thread of its own, so that the window never waits for either.
class Player {
 public:
  /// Throws InputError. Nothing plays before start().
  explicit Player(const cli::PictureOptions& options);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() { stop(); }

  const Scenery& scenery() const { return stage_.scenery(); }
  bool is_live() const { return stage_.is_live(); }

  /// `on_shot` is called from the player's thread, until stop() returns.
  void start(std::function<void()> on_shot);
  void stop();

  /// Takes the orders that are carried out once out of `orders`.
  void order(Orders& orders);
  /// Null if there is no new one. Throws what the player's thread threw.
  std::shared_ptr<const Shot> take_shot();

 private:
  void play(const std::function<void()>& on_shot);
  double next_time(const Orders& orders, double elapsed) const;

  std::atomic<bool> stopping_ = false;
  Stage stage_;
  double time_ = 0.0;
  double cost_per_second_ = 1.0;  ///< Wall time for each second of the run.

  std::mutex mutex_;
  std::condition_variable changed_;
  Orders orders_;
  bool has_new_orders_ = false;
  std::shared_ptr<const Shot> shot_;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace vrimmel::viewer
