cmake_minimum_required(VERSION 3.25)
project(sheen VERSION 0.1.0 LANGUAGES C CXX)

option(SHEEN_BUILD_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()

set(SHEEN_SANITISERS "" CACHE STRING "For -fsanitize=, such as address,undefined; fuzzer-no-link adds the fuzzers")
if(SHEEN_SANITISERS)
  add_compile_options(-fsanitize=${SHEEN_SANITISERS} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SHEEN_SANITISERS})
endif()

find_package(fmt REQUIRED)

# Everything from SPIR-V to the four targets. It knows nothing of glslang.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ir/*.cpp restructure/*.cpp emit/*.cpp compiler/read/*.cpp)
add_library(sheen_core STATIC ${core_sources})
target_include_directories(sheen_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(sheen_core PUBLIC fmt::fmt)
# Folded constants must be the same on every host.
set_source_files_properties(ir/fold.cpp ir/op_table.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)

find_package(Threads REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)  # glslang's package refers to it without finding it
find_package(glslang REQUIRED)
find_package(CLI11 REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

file(GLOB driver_sources CONFIGURE_DEPENDS compiler/*.cpp compiler/glslang/*.cpp)
add_library(sheen_compiler STATIC ${driver_sources})
target_include_directories(sheen_compiler SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(sheen_compiler
  PUBLIC sheen_core
  PRIVATE Threads::Threads glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)

file(GLOB cli_sources CONFIGURE_DEPENDS compiler/cli/*.cpp)
add_executable(sheen ${cli_sources})
target_compile_definitions(sheen PRIVATE SHEEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(sheen PRIVATE sheen_compiler CLI11::CLI11 Threads::Threads)

if(SHEEN_SANITISERS MATCHES "fuzzer")
  add_subdirectory(fuzz)
endif()
if(SHEEN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
