// Loaded source, kept on disk. An entry is found by the source's name and bytes, the flags and sheen's build. It lists
// each path that an #include tried, with a hash of what was there, and is a hit only if all are still the same.
#pragma once

#include "compiler/api/flags.h"

namespace sheen::api {

// Like load(), but through the cache in `settings`. Whatever goes wrong with the cache is a miss.
Result<Shader> loadThroughCache(const std::string& name, std::string_view bytes, const Settings& settings,
                                std::shared_ptr<SourceFiles>& files, bool& isHit);

}  // namespace sheen::api
