foreach(part core glsl hlsl msl reflect)
  find_package(spirv_cross_${part} REQUIRED)
endforeach()

# The peers and the inputs, which the tests use too.
add_library(sheen_peers STATIC inputs.cpp peers.cpp)
target_compile_definitions(sheen_peers PUBLIC SHEEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(sheen_peers
  PUBLIC sheen_compiler SPIRV-Tools-opt spirv-cross-hlsl spirv-cross-msl spirv-cross-reflect spirv-cross-glsl spirv-cross-core)

add_executable(sheen_bench
  main.cpp code_quality.cpp compile_time.cpp library.cpp measure.cpp processes.cpp scaling.cpp shapes.cpp)
add_dependencies(sheen_bench sheen)
target_compile_definitions(sheen_bench PRIVATE SHEEN_EXECUTABLE="$<TARGET_FILE:sheen>")
target_link_libraries(sheen_bench PRIVATE sheen_runner sheen_api CLI11::CLI11)
