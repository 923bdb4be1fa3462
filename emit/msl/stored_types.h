// Metal lays a struct out by C's rules, and has no way to say an offset or a stride. So for each type in a buffer this
// finds one that C's rules lay out as SPIR-V asks:
//
//   a gap between members              a padding member
//   a vector with too little room      a packed_ vector
//   a stride wider than the element    a padded struct around the element
//   a matrix with another stride       an array of its columns
//   a row-major matrix                 its transpose
//   a member whose tail is another's   bytes, which are cast at each access
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "ir/layout.h"

namespace sheen::msl {

struct StoredType {
  struct Part {
    const StoredType* stored = nullptr;
    uint32_t member = 0;      // its index in a stored struct
    bool isWrapped = false;   // an element that is the first member of a padded struct
    bool isOverlaid = false;  // a member that is declared as bytes
  };

  Id logical;
  Id type;
  uint64_t size = 0;
  uint32_t alignment = 1;
  bool isTransposed = false;
  bool isPlain = false;     // it is the logical type, through and through
  std::vector<Part> parts;  // one for each logical member, or one for all elements, columns or transposed rows
};

class StoredTypes {
 public:
  static constexpr uint32_t kAnyAlignment = 32;

  explicit StoredTypes(Module& module) : m(module) {}

  // For something whose address is a multiple of `alignment`.
  const StoredType& of(Id type, uint32_t alignment = kAnyAlignment);

 private:
  // It is smaller than `room` if it can be.
  const StoredType& fit(Layout layout, uint32_t alignment, uint64_t room);
  const StoredType& vector(Id type, uint32_t alignment, uint64_t room);
  const StoredType& matrix(Layout layout, uint32_t alignment);
  const StoredType& array(Layout layout, uint32_t alignment);
  const StoredType& structure(Id type, uint32_t alignment, uint64_t leastSize = 0);
  StoredType::Part element(Layout layout, uint32_t alignment, uint32_t stride);
  Id elementType(StoredType::Part element, uint32_t stride);
  Id bytes(uint64_t count, std::string_view name);

  Module& m;
  std::deque<StoredType> all_;
  std::map<std::tuple<uint32_t, uint32_t, uint64_t>, const StoredType*> structures_;  // by structure()'s arguments
  std::map<std::pair<uint32_t, uint32_t>, Id> wrappers_;                              // by element and stride
};

}  // namespace sheen::msl
