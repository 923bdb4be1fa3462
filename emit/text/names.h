#pragma once

#include "emit/text/text_buffer.h"
#include "ir/module.h"

namespace sheen {

// Turns a module's names, which may be any bytes and may repeat, into identifiers. A global one is unique in the
// module, and a local one in its function or struct. Nothing that it makes starts with "sheen_", which is for helpers.
class Names {
 public:
  Names(const Module& module, bool (*isReserved)(std::string_view));

  // Exactly this text: a built-in, `main`, a path such as "in.colour". It is not checked, but no later name is the
  // same. An empty text makes a block variable transparent, so that its members are printed alone.
  void fix(Id id, std::string_view text);
  // Names it for the whole module, after `fallback` if it has no name. Does nothing if it is named already.
  void assignGlobal(Id id, std::string_view fallback);
  // A global identifier that belongs to no instruction.
  std::string_view fresh(std::string_view wanted);

  // Starts a function or struct. All globals must be named before the first function.
  void beginScope();
  void assignLocal(Id id);

  bool has(Id id) const { return assigned_.get(id) != 0; }
  bool isTransparent(Id id) const { return assigned_.get(id) == kTransparent; }
  void print(TextBuffer& out, Id id);
  // Of what is named already.
  std::string text(Id id);

 private:
  static constexpr uint32_t kNumbered = 1U << 31;  // the rest of the word is an unnamed value's number
  static constexpr uint32_t kTransparent = ~0U;
  static constexpr uint32_t kEverywhere = ~0U;

  struct Use {
    uint32_t scope = 0;
    uint32_t lastSuffix = 0;  // in `suffixScope`
    uint32_t suffixScope = 0;
  };

  bool isAllowed(std::string_view name) const;
  bool isUsable(std::string_view name) const;
  std::string mended(std::string_view unusable) const;
  Name legalise(std::string_view wanted);
  Name baseOf(Name original);
  Name claim(Name base, uint32_t scope);

  const Module& m;
  bool (*isReserved_)(std::string_view);
  Strings identifiers_;  // starts as the module's, most of which need no change
  IdMap<uint32_t> assigned_;
  IdMap<Name, Name> bases_;  // by the module's name
  IdMap<Use, Name> uses_;    // by identifier
  uint32_t scope_ = 1;
  uint32_t numbered_ = 0;
  TextBuffer scratch_;
};

}  // namespace sheen
