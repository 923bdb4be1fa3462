find_package(doctest REQUIRED)
find_package(Vulkan REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(sheen_tests ${test_sources})
add_dependencies(sheen_tests sheen)
target_compile_definitions(sheen_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS SHEEN_EXECUTABLE="$<TARGET_FILE:sheen>")
# The tests spend their time in the code that they call, so they are built for a short wait.
target_compile_options(sheen_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_link_libraries(sheen_tests PRIVATE
  sheen_peers doctest::doctest Threads::Threads Vulkan::Vulkan
  glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
add_test(NAME sheen_tests COMMAND sheen_tests)
