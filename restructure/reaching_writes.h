#pragma once

#include "ir/id.h"

namespace sheen {

// For a walk over the region tree in printing order: when was each variable last written, on any path to here?
// A write in one arm does not count in the other, and a write before a jump counts only where the jump arrives.
class ReachingWrites {
 public:
  struct Write {
    Id variable;
    uint32_t time;
  };

  // The writes on their way to one merge or continue block.
  struct Destination {
    size_t exported;  // how much of the log is already in `writes`
    std::vector<Write> writes;
  };

  explicit ReachingWrites(size_t idBound) : latest_(idBound) {}

  uint32_t latest(Id variable) const { return latest_.get(variable); }

  // For a variable that is only asked about within the same block.
  void writeLocally(Id variable, uint32_t time) { latest_[variable] = time; }

  void write(Id variable, uint32_t time) {
    if (time > latest(variable)) log_.push_back({variable, std::exchange(latest_[variable], time)});
  }

  size_t mark() const { return log_.size(); }
  Destination open() const { return {mark(), {}}; }

  void sendTo(Destination& destination) const {
    for (; destination.exported < log_.size(); ++destination.exported) {
      Id variable = log_[destination.exported].variable;
      destination.writes.push_back({variable, latest(variable)});
    }
  }

  // Forgets what was written since `mark`. Every open destination must then be told through rewound().
  void rewind(size_t mark) {
    while (log_.size() > mark) {
      Write undone = popBack(log_);
      latest_[undone.variable] = undone.time;
    }
  }
  void rewound(Destination& destination) const { destination.exported = std::min(destination.exported, mark()); }

  // The latest write comes first, so that the earlier ones of the same variable add nothing to the log.
  void arrive(const Destination& destination) {
    for (size_t i = destination.writes.size(); i-- > 0;)
      write(destination.writes[i].variable, destination.writes[i].time);
  }

 private:
  IdMap<uint32_t> latest_;
  std::vector<Write> log_;  // with the time that each write replaced
};

}  // namespace sheen
