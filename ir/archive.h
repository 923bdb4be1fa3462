// Plain data as bytes and back, for the one build that wrote it. A function that takes either archive lists its fields
// once.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "ir/error.h"

namespace sheen {

template <class Self>
struct Archive {
  template <class... Fields>
  void operator()(Fields&... fields) {
    (field(fields), ...);
  }

  template <class Item, class Visit>
  void each(std::vector<Item>& items, Visit visit) {
    length(items);
    for (Item& item : items) visit(item);
  }

 private:
  template <class Sequence>
  void length(Sequence& sequence) {
    size_t size = sequence.size();
    field(size);
    if constexpr (Self::kReads) sequence.resize(size);
  }

  template <class T>
  void field(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      static_cast<Self*>(this)->raw(&value, sizeof value);
    } else {
      static_assert(std::is_trivially_copyable_v<typename T::value_type>);
      length(value);
      if (!value.empty()) static_cast<Self*>(this)->raw(value.data(), value.size() * sizeof value[0]);
    }
  }
};

struct ArchiveWriter : Archive<ArchiveWriter> {
  static constexpr bool kReads = false;
  std::string bytes;

  explicit ArchiveWriter(std::string start) : bytes(std::move(start)) {}
  void raw(const void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }
};

struct ArchiveReader : Archive<ArchiveReader> {
  static constexpr bool kReads = true;
  std::string_view rest;

  explicit ArchiveReader(std::string_view bytes) : rest(bytes) {}
  void raw(void* data, size_t size) {
    if (size > rest.size()) fail("an archive ends too soon");
    std::memcpy(data, rest.data(), size);
    rest.remove_prefix(size);
  }
};

}  // namespace sheen
