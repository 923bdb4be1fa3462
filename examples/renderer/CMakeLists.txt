find_package(Vulkan REQUIRED)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

add_executable(sheen_renderer main.cpp canvas.cpp)
target_include_directories(sheen_renderer SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(sheen_renderer PRIVATE sheen::sheen Vulkan::Vulkan ${STB_LIBRARY})
