// Writing files, for the command line and the cache. Both functions throw std::system_error.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <string>

namespace sheen {

constexpr std::string_view kTemporaryPrefix = ".sheen-";

// Closes the file, unless it is standard output.
inline void writeAll(FILE* file, std::string_view bytes) {
  bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  int reason = errno;
  bool closed = file != nullptr && (file == stdout ? std::fflush(file) : std::fclose(file)) == 0;
  if (!written || !closed) throw std::system_error(written ? errno : reason, std::generic_category());
}

// A reader sees the old file or the new one, whole.
inline void replaceFile(const std::filesystem::path& path, std::string_view bytes) {
  thread_local std::mt19937_64 random(uint64_t{std::random_device{}()} << 32 | std::random_device{}());
  std::filesystem::path temporary = path.parent_path() / (std::string(kTemporaryPrefix) + std::to_string(random()));
  try {
    writeAll(std::fopen(temporary.string().c_str(), "wbx"), bytes);
    std::filesystem::rename(temporary, path);
  } catch (const std::system_error&) {
    std::error_code ignored;
    std::filesystem::remove(temporary, ignored);
    throw;
  }
}

}  // namespace sheen
