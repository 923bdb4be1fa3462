#pragma once

#include "ir/builder.h"

namespace sheen::msl {

// Signed integers wrap in SPIR-V, and hashes rely on it. In C++ a signed scalar that overflows is undefined, so it is
// computed as unsigned. A loop's step towards the bound in its test stays as it is, and so prints as `i++`.
class SignedWrapping {
 public:
  explicit SignedWrapping(const Module& m);

  // For lowerInstructions(): an SNegate, IAdd, ISub or IMul.
  Id operator()(Builder& b, Id id) const;

 private:
  IdMap<bool> isBoundedStep_;
};

}  // namespace sheen::msl
