#pragma once

#include <charconv>
#include <concepts>
#include <cstring>
#include <string>
#include <string_view>

namespace sheen {

// A string that is only appended to, with the common case inline.
class TextBuffer {
 public:
  explicit TextBuffer(size_t expectedSize = 64) : text_(expectedSize, '\0') {}

  TextBuffer& operator<<(std::string_view text) {
    text.copy(room(text.size()), text.size());
    size_ += text.size();
    return *this;
  }

  TextBuffer& operator<<(char c) {
    *room(1) = c;
    ++size_;
    return *this;
  }

  template <std::integral Integer>
  TextBuffer& operator<<(Integer number) {
    char* start = room(kLongestInteger);
    size_ += size_t(std::to_chars(start, start + kLongestInteger, number).ptr - start);
    return *this;
  }

  std::string_view view() const { return {text_.data(), size_}; }
  bool empty() const { return size_ == 0; }
  void clear() { size_ = 0; }

  std::string release() {
    text_.resize(size_);
    return std::move(text_);
  }

 private:
  static constexpr size_t kLongestInteger = 20;

  char* room(size_t count) {
    if (size_ + count > text_.size()) [[unlikely]] {
      text_.resize(2 * (size_ + count));
    }
    return text_.data() + size_;
  }

  std::string text_;
  size_t size_ = 0;
};

}  // namespace sheen
