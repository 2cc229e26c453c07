// The ring's threads. One lock orders the claims, and another guards the slots' state.
#include "core/ring.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/process.hpp"

namespace csrforge {

class RingCursor::Ring {
 public:
  Ring(RingShape shape, RingSteps steps) : steps_(std::move(steps)), slots_(shape.slots) {}
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() {
    {
      const std::scoped_lock lock(state_);
      stopped_ = true;
    }
    slot_freed_.notify_one();
  }

  void start(RingShape shape) {
    if (shape.workers == 0) return;
    workers_.reserve(shape.workers + 1);
    if (shape.has_claimer) workers_.push_back(start_thread([this] { claim_only(); }));
    for (int worker = 0; worker < shape.workers; ++worker) {
      workers_.push_back(
          start_thread([this, shape] { shape.has_claimer ? fill_only() : claim_and_fill(); }));
    }
  }

  std::optional<int> next() {
    std::unique_lock lock(state_);
    if (std::exchange(is_draining_, false)) {
      slots_[slot_of(drained_++)] = {};
      slot_freed_.notify_one();
    }
    if (workers_.empty()) {
      lock.unlock();
      if (const std::optional<std::int64_t> index = claim_next()) fill(*index);
      lock.lock();
    }
    const Outcome& outcome = slots_[slot_of(drained_)];
    piece_ready_.wait(lock, [&] { return outcome.ready; });
    if (outcome.failure) std::rethrow_exception(outcome.failure);
    if (outcome.past_end) return std::nullopt;
    is_draining_ = true;
    return slot_of(drained_);
  }

 private:
  void claim_and_fill() {
    while (const std::optional<std::int64_t> index = claim_next()) fill(*index);
  }

  void claim_only() {
    for (bool claimed = true; claimed;) {
      claimed = claim_next().has_value();
      {
        const std::scoped_lock lock(state_);
        offered_ += claimed ? 1 : 0;
        all_offered_ = !claimed;
      }
      claimed ? piece_offered_.notify_one() : piece_offered_.notify_all();
    }
  }

  /// Ends when `claim_only` does.
  void fill_only() {
    for (;;) {
      std::unique_lock lock(state_);
      piece_offered_.wait(lock, [&] { return taken_ < offered_ || all_offered_; });
      if (taken_ == offered_) return;
      const std::int64_t index = taken_++;
      lock.unlock();
      fill(index);
    }
  }

  struct Outcome {
    bool ready = false;
    bool past_end = false;
    std::exception_ptr failure;
  };

  [[nodiscard]] int slot_of(std::int64_t index) const {
    return static_cast<int>(index % std::ssize(slots_));
  }

  /// Nothing once the pieces have run out, a claim has failed or the ring has stopped.
  std::optional<std::int64_t> claim_next() {
    const std::scoped_lock turn(claiming_);
    const std::int64_t index = claimed_++;
    if (exhausted_ || !wait_for_slot(index)) return std::nullopt;
    Outcome outcome{.past_end = true};
    try {
      if (steps_.claim(slot_of(index), index)) return index;
    } catch (...) {
      outcome.failure = std::current_exception();
    }
    exhausted_ = true;
    publish(index, std::move(outcome));
    return std::nullopt;
  }

  void fill(std::int64_t index) {
    Outcome outcome;
    try {
      steps_.fill(slot_of(index), index);
    } catch (...) {
      outcome.failure = std::current_exception();
    }
    publish(index, std::move(outcome));
  }

  // Only the worker whose turn it is waits here.
  bool wait_for_slot(std::int64_t index) {
    std::unique_lock lock(state_);
    slot_freed_.wait(lock, [&] { return stopped_ || index < drained_ + std::ssize(slots_); });
    return !stopped_;
  }

  void publish(std::int64_t index, Outcome outcome) {
    outcome.ready = true;
    std::unique_lock lock(state_);
    slots_[slot_of(index)] = std::move(outcome);
    const bool awaited = index == drained_;
    lock.unlock();
    if (awaited) piece_ready_.notify_one();
  }

  RingSteps steps_;

  std::mutex claiming_;
  std::int64_t claimed_ = 0;
  bool exhausted_ = false;

  std::mutex state_;
  std::condition_variable slot_freed_;
  std::condition_variable piece_ready_;
  std::vector<Outcome> slots_;
  std::int64_t drained_ = 0;
  bool is_draining_ = false;
  bool stopped_ = false;
  std::condition_variable piece_offered_;
  std::int64_t offered_ = 0;
  std::int64_t taken_ = 0;
  bool all_offered_ = false;
  // The workers come last, so that they are joined before anything that they use goes.
  std::vector<std::jthread> workers_;
};

RingCursor::RingCursor(RingShape shape, RingSteps steps)
    : ring_(std::make_unique<Ring>(shape, std::move(steps))) {
  ring_->start(shape);
}

RingCursor::~RingCursor() = default;

std::optional<int> RingCursor::next() { return ring_->next(); }

void run_ring(RingShape shape, const RingSteps& steps) {
  RingCursor ring(shape, steps);
  for (std::int64_t index = 0; const std::optional<int> slot = ring.next(); ++index)
    steps.drain(*slot, index);
}

}  // namespace csrforge
