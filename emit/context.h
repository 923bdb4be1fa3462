#pragma once

#include "emit/lower/host_values.h"
#include "emit/slots.h"

namespace sheen {

// What passes between the caller and one emitter, besides the module and the code.
struct EmitContext {
  const EmitOptions& options;
  EmitReport* report;  // null if none is wanted
  SlotTable slots;
  HostValues hostValues;

  // Takes the module before anything has been renamed or dropped.
  EmitContext(const Module& m, const EmitOptions& options, EmitReport* report)
      : options(options), report(report), slots(m, options, report), hostValues(options, report) {}

  std::string_view entryPointName(std::string_view usual) const {
    return options.entryPointName.empty() ? usual : options.entryPointName;
  }

  void describe(uint32_t version, std::string_view entryPoint, List<std::string_view> compilerFlags = {}) const {
    if (report == nullptr) return;
    report->version = version;
    report->entryPoint = entryPoint;
    report->compilerFlags.assign(compilerFlags.begin(), compilerFlags.end());
  }
};

}  // namespace sheen
