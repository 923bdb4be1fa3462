cmake_minimum_required(VERSION 3.25)
project(minimal LANGUAGES C)

# With -DSHEEN_GIT=<url> this builds sheen too. Otherwise it finds the installed one.
if(SHEEN_GIT)
  include(FetchContent)
  FetchContent_Declare(sheen GIT_REPOSITORY ${SHEEN_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(sheen)
else()
  find_package(sheen CONFIG REQUIRED)
endif()

sheen_add_shaders(shaders SOURCES tint.frag TARGETS spirv OUTPUT_DIR generated HEADERS)

add_executable(minimal main.c)
add_dependencies(minimal shaders)
set_target_properties(minimal PROPERTIES C_STANDARD 99)
target_include_directories(minimal PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(minimal PRIVATE sheen::sheen)
