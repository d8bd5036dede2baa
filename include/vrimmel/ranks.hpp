#pragma once

#include <optional>
#include <string>

namespace vrimmel {

/// Message passing between the processes (ranks) that share a study. For use by one thread.
class Ranks {
 public:
  struct Message {
    int rank = 0;  ///< The destination when sending, the source when receiving.
    int kind = 0;
    std::string bytes = {};
  };

  virtual ~Ranks() = default;

  virtual int own() const = 0;
  virtual int count() const = 0;
  virtual int count_on_this_machine() const = 0;
  /// The local rank, from 0, which selects the GPU. By default, ranks fill machines in order.
  virtual int own_on_this_machine() const { return own() % count_on_this_machine(); }

  /// send() and receive() do not block. Messages between two ranks keep their order.
  virtual void send(Message message) = 0;
  virtual std::optional<Message> receive() = 0;

  /// Every rank must call this last. A rank that exits without it brings the others down.
  virtual void finish() = 0;
};

}  // namespace vrimmel
