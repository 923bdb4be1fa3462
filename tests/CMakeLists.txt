find_package(doctest REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(sheen_tests ${test_sources})
target_compile_definitions(sheen_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS SHEEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(sheen_tests PRIVATE sheen_compiler doctest::doctest)
add_test(NAME sheen_tests COMMAND sheen_tests)
