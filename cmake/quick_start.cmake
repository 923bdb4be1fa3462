# Loading the C++ runtime is a third of a short run, so the command line carries its own where it can: that is, where
# no library that it links would load another.
include(CheckLinkerFlag)
set(own_runtime -static-libstdc++ -static-libgcc LINKER:--as-needed)
check_linker_flag(CXX "${own_runtime}" SHEEN_HAS_STATIC_RUNTIME)
set(glslang_kind STATIC_LIBRARY)
if(SHEEN_GLSLANG)
  get_target_property(glslang_kind glslang::glslang TYPE)
endif()
if(SHEEN_HAS_STATIC_RUNTIME AND glslang_kind STREQUAL "STATIC_LIBRARY" AND NOT SHEEN_SANITISERS AND NOT MSVC)
  target_link_options(sheen PRIVATE "$<$<NOT:$<CONFIG:Debug>>:${own_runtime}>")
endif()
