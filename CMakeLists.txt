cmake_minimum_required(VERSION 3.25)
project(sheen VERSION 0.1.0 DESCRIPTION "A shader cross-compiler" LANGUAGES C CXX)

option(SHEEN_GLSLANG "Read GLSL and HLSL. Without it sheen reads only SPIR-V, and needs only the C++ runtime" ON)
include(CMakeDependentOption)
cmake_dependent_option(SHEEN_BUILD_TESTS "Build the tests, the benchmark and the examples" ${PROJECT_IS_TOP_LEVEL}
                       SHEEN_GLSLANG OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  if(NOT SHEEN_GLSLANG)  # which is left out for size
    set(CMAKE_BUILD_TYPE MinSizeRel CACHE STRING "" FORCE)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON CACHE BOOL "")
  endif()
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()

set(SHEEN_SANITISERS "" CACHE STRING "For -fsanitize=, such as address,undefined; fuzzer-no-link adds the fuzzers")
if(SHEEN_SANITISERS)
  add_compile_options(-fsanitize=${SHEEN_SANITISERS} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SHEEN_SANITISERS})
  add_compile_definitions(SHEEN_SANITISED)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Everything from SPIR-V to the four targets. It knows nothing of glslang.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ir/*.cpp restructure/*.cpp emit/*.cpp compiler/read/*.cpp)
add_library(sheen_core STATIC ${core_sources})
target_include_directories(sheen_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(sheen_core PUBLIC $<IF:$<BOOL:${SHEEN_GLSLANG}>,fmt::fmt,fmt::fmt-header-only>)
# Folded constants must be the same on every host.
set_source_files_properties(ir/fold.cpp ir/op_table.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)

file(GLOB driver_sources CONFIGURE_DEPENDS compiler/*.cpp)
file(GLOB front_end_sources CONFIGURE_DEPENDS compiler/glslang/*.cpp)
add_library(sheen_compiler STATIC ${driver_sources})
target_include_directories(sheen_compiler SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(sheen_compiler PUBLIC sheen_core)
if(SHEEN_GLSLANG)
  find_package(SPIRV-Tools-opt REQUIRED)  # glslang's package refers to it without finding it
  find_package(glslang REQUIRED)
  target_sources(sheen_compiler PRIVATE ${front_end_sources})
  if(SHEEN_SANITISERS)  # glslang is built without type information
    target_compile_options(sheen_compiler PRIVATE -fno-sanitize=vptr)
  endif()
  target_link_libraries(sheen_compiler PRIVATE
    Threads::Threads glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
else()
  target_sources(sheen_compiler PRIVATE compiler/no_glslang/front_end.cpp)
endif()

# The C interface. The command line links it statically, which spares each run the loader's work.
file(GLOB api_sources CONFIGURE_DEPENDS compiler/api/*.cpp)
add_custom_command(OUTPUT build_id.h
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=build_id.h
          -DTOOLCHAIN=${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}-${CMAKE_SYSTEM_PROCESSOR}
          -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS sheen_core sheen_compiler ${api_sources} VERBATIM)
add_library(sheen_api OBJECT ${api_sources} build_id.h)
target_compile_definitions(sheen_api PRIVATE SHEEN_EXPORTS SHEEN_VERSION="${PROJECT_VERSION}"
                           SHEEN_SOURCE_MAPS=$<BOOL:${SHEEN_GLSLANG}>)
target_include_directories(sheen_api PUBLIC compiler/include PRIVATE ${PROJECT_BINARY_DIR})
target_include_directories(sheen_api SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(sheen_api PUBLIC sheen_compiler PRIVATE nlohmann_json::nlohmann_json)

add_library(sheen_library SHARED)
add_library(sheen::sheen ALIAS sheen_library)
set_target_properties(sheen_library PROPERTIES
  OUTPUT_NAME sheen EXPORT_NAME sheen VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(sheen_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compiler/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(sheen_library PRIVATE sheen_api)
if(APPLE)
  target_link_options(sheen_library PRIVATE "LINKER:-exported_symbol,_sheen_*")
elseif(NOT WIN32)
  target_link_options(sheen_library PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
endif()

if(NOT SHEEN_GLSLANG)  # A tenth of the small library would be relocations, which a newer glibc takes packed.
  include(CheckCSourceCompiles)
  include(CheckLinkerFlag)
  check_c_source_compiles("#include <stdio.h>\nint main(void) { char since[__GLIBC_MINOR__ - 36]; }" SHEEN_NEW_GLIBC)
  check_linker_flag(CXX "LINKER:--fatal-warnings,-z,pack-relative-relocs" SHEEN_LINKER_PACKS)
  if(SHEEN_NEW_GLIBC AND SHEEN_LINKER_PACKS)
    target_link_options(sheen_library PRIVATE "LINKER:-z,pack-relative-relocs")
  endif()
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS compiler/cli/*.cpp)
add_executable(sheen ${cli_sources})
add_executable(sheen::cli ALIAS sheen)
set_target_properties(sheen PROPERTIES EXPORT_NAME cli)
target_link_libraries(sheen PRIVATE sheen_api CLI11::CLI11 Threads::Threads)
include(cmake/quick_start.cmake)

include(cmake/sheen_add_shaders.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
if(SHEEN_SANITISERS MATCHES "fuzzer")
  add_subdirectory(fuzz)
endif()
if(SHEEN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples/renderer)
  add_subdirectory(tests)
  # Only so that clang-tidy knows its flags. playground/wasm/ builds it.
  add_library(sheen_wasm_host OBJECT EXCLUDE_FROM_ALL playground/wasm/host.cpp)
  target_link_libraries(sheen_wasm_host PRIVATE sheen_api)
endif()
