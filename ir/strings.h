#pragma once

#include <memory>
#include <string_view>

#include "ir/hash_index.h"
#include "ir/id.h"

namespace sheen {

// Interned strings. Their text never moves, and a copy of the table shares it.
class Strings {
 public:
  Strings() = default;
  Strings(const Strings& other);
  Strings(Strings&&) = default;
  Strings& operator=(const Strings&) = delete;
  Strings& operator=(Strings&&) = default;
  ~Strings() = default;

  // The empty string is no name.
  Name intern(std::string_view text);
  Name find(std::string_view text) const;
  void reserve(size_t count);
  std::string_view operator[](Name name) const { return name ? texts_[name.index - 1] : std::string_view(); }
  size_t size() const { return texts_.size() + 1; }

 private:
  Name find(std::string_view text, uint32_t hash) const;

  std::vector<std::shared_ptr<char[]>> pages_;
  std::span<char> room_;  // what is left of the last page; a copy starts a page of its own
  Table<std::string_view> texts_;
  HashIndex index_;
};

// SPIR-V packs a string into words, with a terminating zero.
void appendPacked(std::vector<uint32_t>& words, std::string_view text);
std::string_view unpack(Words words);

}  // namespace sheen
