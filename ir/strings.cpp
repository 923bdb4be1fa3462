#include "ir/strings.h"

#include <bit>
#include <cstring>

namespace sheen {
namespace {

constexpr size_t kPageSize = 1000;

// Names are short, so this takes them four bytes at a time, the last four overlapping.
uint32_t hashOf(std::string_view text) {
  auto hash = uint32_t(text.size());
  if (text.size() < 4) {
    for (char c : text) hash = hash << 8 | uint8_t(c);
    return mixHash(0, hash);
  }
  for (size_t at = 0; at < text.size(); at += 4) {
    uint32_t word = 0;
    std::memcpy(&word, text.data() + std::min(at, text.size() - 4), 4);
    hash = mixHash(hash, word);
  }
  return hash;
}

}  // namespace

Name Strings::find(std::string_view text, uint32_t hash) const {
  return {index_.find(hash, [&](uint32_t index) { return texts_[index - 1] == text; })};
}

Name Strings::find(std::string_view text) const { return find(text, hashOf(text)); }

Name Strings::intern(std::string_view text) {
  if (text.empty()) return {};
  uint32_t hash = hashOf(text);
  if (Name known = find(text, hash)) return known;

  if (room_.size() < text.size()) {
    size_t size = std::max(text.size(), kPageSize * (pages_.size() + 1));
    room_ = {pages_.emplace_back(new char[size]).get(), size};
    texts_.reserve(64);
  }
  text.copy(room_.data(), text.size());
  texts_.emplace_back(room_.data(), text.size());
  room_ = room_.subspan(text.size());
  index_.insert(hash, uint32_t(texts_.size()));
  return {uint32_t(texts_.size())};
}

static_assert(std::endian::native == std::endian::little, "packed strings are read in place");

void appendPacked(std::vector<uint32_t>& words, std::string_view text) {
  size_t start = words.size();
  words.resize(start + text.size() / 4 + 1);
  text.copy(reinterpret_cast<char*>(&words[start]), text.size());
}

std::string_view unpack(Words words) {
  std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return bytes.substr(0, bytes.find('\0'));
}

}  // namespace sheen
