// The only code that calls MPI. It is a separate shared module, which `vrimmel` loads only when it
// is one of several ranks. MPI's default error handler aborts all ranks, so no return value is
// checked.
#include <mpi.h>

#include <climits>
#include <list>
#include <stdexcept>

#include "vrimmel/ranks.hpp"

namespace vrimmel {
namespace {

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int thread_support = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_support);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &count_on_this_machine_);
    MPI_Comm_rank(machine, &own_on_this_machine_);
    MPI_Comm_free(&machine);
  }

  int own() const override { return own_; }
  int count() const override { return count_; }
  int count_on_this_machine() const override { return count_on_this_machine_; }
  int own_on_this_machine() const override { return own_on_this_machine_; }

  void send(Message message) override {
    if (message.bytes.size() > INT_MAX) throw std::length_error("a message is too long for MPI");
    Sending& sending = sendings_.emplace_back(Sending{std::move(message.bytes)});
    MPI_Isend(sending.bytes.data(), static_cast<int>(sending.bytes.size()), MPI_BYTE, message.rank,
              message.kind, MPI_COMM_WORLD, &sending.request);
  }

  std::optional<Message> receive() override {
    sendings_.remove_if([](Sending& sending) {
      int is_done = 0;
      MPI_Test(&sending.request, &is_done, MPI_STATUS_IGNORE);
      return is_done != 0;
    });
    int has_arrived = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_arrived, &status);
    if (has_arrived == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{status.MPI_SOURCE, status.MPI_TAG, std::string(size, '\0')};
    MPI_Recv(message.bytes.data(), size, MPI_BYTE, message.rank, message.kind, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return message;
  }

  void finish() override {
    for (Sending& sending : sendings_) MPI_Wait(&sending.request, MPI_STATUS_IGNORE);
    sendings_.clear();
    MPI_Finalize();
  }

 private:
  struct Sending {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  int own_ = 0;
  int count_ = 1;
  int count_on_this_machine_ = 1;
  int own_on_this_machine_ = 0;
  std::list<Sending> sendings_;  ///< MPI reads the bytes in place, so they must not move.
};

}  // namespace
}  // namespace vrimmel

/// The caller owns the result. Increase the number in the name whenever class Ranks changes.
extern "C" vrimmel::Ranks* vrimmel_join_ranks_2() {
  return new vrimmel::MpiRanks;
}
