// One-call compiles for tests. A failure comes back as the diagnostics' text.
#pragma once

#include <string>

#include "compiler/compiler.h"

namespace sheen::test {

// The name says the stage and language. The verifier runs after every pass.
std::string compile(const std::string& name, std::string_view bytes, std::string_view target, LoadOptions options = {});

// The same with controls.
std::string compileWith(const EmitOptions& controls, const std::string& name, std::string_view bytes,
                        std::string_view target, EmitReport* report = nullptr, LoadOptions options = {});

inline LoadOptions unoptimised() { return {.optimise = false}; }

// SPIR-V 1.`minor` from assembly, and back.
std::string assemble(const std::string& assembly, uint32_t minor = 3);
std::string disassemble(std::string_view bytes);

}  // namespace sheen::test
