# Writes OUTPUT, a header with a hash of the compiler's sources and of TOOLCHAIN. The cache is keyed on it.
file(GLOB_RECURSE files "${ROOT}/ir/*" "${ROOT}/restructure/*" "${ROOT}/emit/*" "${ROOT}/compiler/*")
set(hashes "${TOOLCHAIN}")
foreach(file IN LISTS files)
  file(SHA1 "${file}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 id "${hashes}")
file(WRITE "${OUTPUT}" "#pragma once\nconstexpr const char* kBuildId = \"${id}\";\n")
