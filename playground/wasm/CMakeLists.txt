# sheen.wasm: the C interface and glslang, as a module that needs none of Emscripten's JavaScript.
cmake_minimum_required(VERSION 3.25)
file(REAL_PATH ../.. root)
file(STRINGS ${root}/CMakeLists.txt declaration REGEX "^project\\(")
string(REGEX MATCH "[0-9.]+" version "${declaration}")
project(sheen_wasm VERSION ${version} LANGUAGES C CXX)

set(GLSLANG_SOURCE "" CACHE PATH "glslang's source tree")
# At -Os this Emscripten turns inlining off, which is both larger and several times slower.
add_compile_options(-Os -finline-functions -DNDEBUG -Wno-version-check)

foreach(option ENABLE_GLSLANG_BINARIES ENABLE_SPVREMAPPER ENABLE_CTEST ENABLE_OPT BUILD_EXTERNAL)
  set(${option} OFF CACHE BOOL "")
endforeach()
set(SKIP_GLSLANG_INSTALL ON CACHE BOOL "")
block()
  add_compile_options(-w)
  add_subdirectory(${GLSLANG_SOURCE} glslang EXCLUDE_FROM_ALL SYSTEM)
endblock()

# The host's header-only libraries, without the C library that lies beside them. The last four are range-v3.
set(headers ${PROJECT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers}/glslang)
foreach(name fmt nlohmann utf8cpp range meta concepts std)
  file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${GLSLANG_SOURCE}/SPIRV ${headers}/glslang/SPIRV SYMBOLIC)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/ir/*.cpp ${root}/restructure/*.cpp ${root}/emit/*.cpp
     ${root}/compiler/*.cpp)
# host.cpp stands in for the two files that need threads and a disk.
list(FILTER sources EXCLUDE REGEX "/compiler/(cli/|no_glslang/|api/cache.cpp|glslang/deep_stack.cpp)")

add_executable(sheen ${sources} host.cpp ${GLSLANG_SOURCE}/StandAlone/ResourceLimits.cpp)
set_target_properties(sheen PROPERTIES SUFFIX .wasm CXX_STANDARD 20 CXX_EXTENSIONS OFF)
target_include_directories(sheen PRIVATE ${root} ${root}/compiler/include)
target_include_directories(sheen SYSTEM PRIVATE ${headers} ${headers}/utf8cpp)
target_compile_definitions(sheen PRIVATE FMT_HEADER_ONLY SHEEN_SOURCE_MAPS=1 SHEEN_VERSION="${PROJECT_VERSION}")
target_compile_options(sheen PRIVATE -fwasm-exceptions -ffp-contract=off "SHELL:-Xclang -fpch-instantiate-templates")
target_precompile_headers(sheen PRIVATE cxx20.h)
target_link_libraries(sheen PRIVATE glslang SPIRV)

# The stack comes first, so that running over it traps and overwrites nothing.
math(EXPR stack "16 << 20")
math(EXPR memory "48 << 20")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/compiler/include/sheen/sheen.h)
file(READ ${root}/compiler/include/sheen/sheen.h interface)
string(REGEX MATCHALL " sheen_[a-z_]+\\(" exports "${interface}")
list(TRANSFORM exports REPLACE " (.*)\\(" "_\\1")
list(JOIN exports "," exports)
target_link_options(sheen PRIVATE -O1 -fwasm-exceptions -Wno-version-check --no-entry -sSTANDALONE_WASM
  -sEXPORTED_FUNCTIONS=${exports},_hostFileReader,_malloc,_free -sERROR_ON_UNDEFINED_SYMBOLS=0
  -sWARN_ON_UNDEFINED_SYMBOLS=0 -sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=${memory} -sTOTAL_STACK=${stack}
  -sGLOBAL_BASE=${stack} -Wl,--stack-first,--strip-all,--compress-relocations)
