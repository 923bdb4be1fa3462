find_package(doctest REQUIRED)
find_package(Vulkan REQUIRED)
find_package(spirv_cross_reflect REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
set(runner_sources ${test_sources})
list(FILTER runner_sources INCLUDE REGEX "/tests/(run/(device|device_resource|execute|other_stages|workload)|support/(glslang|process|scratch|environment)).cpp$")
list(REMOVE_ITEM test_sources ${runner_sources})
if(SHEEN_SANITISERS STREQUAL "thread")  # the others start no threads in sheen
  list(FILTER test_sources INCLUDE REGEX "/tests/(main|api/.*|ir/ir_text|compiler/(cli_test|compile)|support/(judges|dxc|mesa|msl_judge)).cpp$")
endif()

# Runs a module on Vulkan. The benchmark uses it too.
add_library(sheen_runner STATIC ${runner_sources})
target_link_libraries(sheen_runner PUBLIC
  sheen_peers Vulkan::Vulkan glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
if(SHEEN_SANITISERS)  # glslang is built without type information
  target_compile_options(sheen_runner PRIVATE -fno-sanitize=vptr)
endif()

add_executable(sheen_tests ${test_sources})
add_dependencies(sheen_tests sheen)
target_compile_definitions(sheen_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS SHEEN_EXECUTABLE="$<TARGET_FILE:sheen>")
# The tests spend their time in the code that they call, so they are built for a short wait.
foreach(target sheen_runner sheen_tests)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
endforeach()
set_source_files_properties(interpret/interpret.cpp interpret/scalars.cpp interpret/values.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O2>)
target_link_libraries(sheen_tests PRIVATE
  sheen_runner sheen_api nlohmann_json::nlohmann_json spirv-cross-reflect doctest::doctest Threads::Threads OpenGL::OpenGL OpenGL::EGL)

add_test(NAME renderer COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/renderer.sh $<TARGET_FILE:sheen_renderer> ${PROJECT_SOURCE_DIR})
find_program(DPKG dpkg)
if(DPKG AND NOT SHEEN_SANITISERS)
  add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/installed.sh ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR})
endif()

# One CTest test for each folder.
set(folders ${test_sources})
list(FILTER folders EXCLUDE REGEX "/tests/main.cpp$")
list(TRANSFORM folders REPLACE "^.*/tests/([^/]+).*$" "\\1")
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  add_test(NAME ${folder} COMMAND sheen_tests --source-file=*tests/${folder}* WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
