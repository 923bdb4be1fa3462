#include "ir/strings.h"

#include <bit>
#include <cstring>

namespace sheen {
namespace {

constexpr size_t kPageSize = 1000;

template <class Word>
uint64_t wordAt(std::string_view text, size_t at) {
  Word word = 0;
  std::memcpy(&word, text.data() + at, sizeof word);
  return word;
}

// Names are short, so this takes them in as few pieces as it can, the last one overlapping.
uint32_t hashOf(std::string_view text) {
  size_t size = text.size();
  uint64_t hash = size;
  auto mix = [&](uint64_t piece) { hash = (std::rotl(hash, 29) ^ piece) * 0x9e3779b97f4a7c15; };
  if (size >= 8) {
    for (size_t at = 0; at + 8 < size; at += 8) mix(wordAt<uint64_t>(text, at));
    mix(wordAt<uint64_t>(text, size - 8));
  } else if (size >= 4) {
    mix(wordAt<uint32_t>(text, 0) | wordAt<uint32_t>(text, size - 4) << 32);
  } else if (size > 0) {
    mix(wordAt<uint8_t>(text, 0) | wordAt<uint8_t>(text, size / 2) << 8 | wordAt<uint8_t>(text, size - 1) << 16);
  }
  return mixHash(uint32_t(hash), uint32_t(hash >> 32));
}

}  // namespace

// A copy is made to be added to.
Strings::Strings(const Strings& other) : index_(other.index_) {
  pages_.reserve(other.pages_.size() + 1);
  pages_ = other.pages_;
  texts_.reserve(other.texts_.size() + 32);
  texts_ = other.texts_;
}

void Strings::reserve(size_t count) {
  texts_.reserve(count);
  index_.reserve(count);
}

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
