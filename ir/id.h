#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include "ir/recycler.h"

namespace sheen {

// A dense index into one of a module's tables. Zero means none.
template <class Tag>
struct Index {
  uint32_t index = 0;

  explicit operator bool() const { return index != 0; }
  friend bool operator==(Index, Index) = default;
};

using Id = Index<struct IdTag>;              // an instruction: type, constant, variable, function, block or value
using Name = Index<struct NameTag>;          // an interned string
using Location = Index<struct LocationTag>;  // a source position

// A read-only view for parameters, which also takes a braced list.
template <class T>
struct List : std::span<const T> {
  using std::span<const T>::span;
  List(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
  List(std::span<const T> items) : std::span<const T>(items) {}

  std::vector<T> copy() const { return {this->begin(), this->end()}; }
};

using Ids = List<Id>;
using Words = List<uint32_t>;

// A side table: every key starts at T{}. It grows on writing, which invalidates references into it.
template <class T, class Key = Id>
class IdMap {
 public:
  IdMap() = default;
  explicit IdMap(size_t expectedKeys) : cells_(expectedKeys), size_(expectedKeys) {}
  IdMap(const IdMap&) = default;
  IdMap(IdMap&& other) noexcept : cells_(std::move(other.cells_)), size_(std::exchange(other.size_, 0)) {}
  IdMap& operator=(IdMap other) noexcept {
    cells_.swap(other.cells_);
    size_ = other.size_;
    return *this;
  }
  ~IdMap() = default;

  T& operator[](Key key) {
    if (key.index >= size_) [[unlikely]] {
      grow(key);
    }
    return cells_[key.index].value;
  }
  T get(Key key) const { return key.index < size_ ? cells_[key.index].value : T{}; }

 private:
  struct Cell {  // keeps IdMap<bool> away from std::vector<bool>
    T value{};
  };

  [[gnu::noinline]] void grow(Key key) {
    cells_.resize(key.index + key.index / 2 + 32);
    size_ = cells_.size();
  }

  Table<Cell> cells_;
  size_t size_ = 0;  // spares every access a subtraction and a division
};

template <class Range, class T>
bool contains(const Range& range, const T& item) {
  return std::find(range.begin(), range.end(), item) != range.end();
}

template <class T, class Allocator>
T popBack(std::vector<T, Allocator>& stack) {
  T top = std::move(stack.back());
  stack.pop_back();
  return top;
}

}  // namespace sheen
