#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <string>
#include <string_view>

#include "ir/recycler.h"

namespace sheen {

// A string that is only appended to, with the common case inline.
class TextBuffer {
 public:
  TextBuffer() = default;
  explicit TextBuffer(size_t expectedSize) { grow(expectedSize); }
  TextBuffer(const TextBuffer&) = delete;
  TextBuffer& operator=(const TextBuffer&) = delete;
  ~TextBuffer() = default;

  TextBuffer& operator<<(std::string_view text) {
    char* start = room(text.size());
    end_ = start + text.size();
    text.copy(start, text.size());
    return *this;
  }

  TextBuffer& operator<<(char c) {
    char* start = room(1);
    end_ = start + 1;
    *start = c;
    return *this;
  }

  template <std::integral Integer>
  TextBuffer& operator<<(Integer number) {
    char* start = room(kLongestInteger);
    end_ = std::to_chars(start, start + kLongestInteger, number).ptr;
    return *this;
  }

  std::string_view view() const { return {start_, size_t(end_ - start_)}; }
  std::string text() const { return std::string(view()); }
  bool empty() const { return end_ == start_; }
  void clear() { end_ = start_; }

 private:
  static constexpr size_t kLongestInteger = 20;

  char* room(size_t count) {
    if (count > size_t(limit_ - end_)) [[unlikely]] {
      grow(2 * (view().size() + count));
    }
    return end_;
  }

  [[gnu::noinline]] void grow(size_t capacity) {
    RawBlock larger(capacity);
    end_ = larger.data() + view().copy(larger.data(), capacity);
    start_ = larger.data();
    limit_ = start_ + capacity;
    large_ = std::move(larger);
  }

  std::array<char, 64> small_;
  RawBlock large_;
  char* start_ = small_.data();
  char* end_ = start_;
  char* limit_ = start_ + small_.size();
};

}  // namespace sheen
