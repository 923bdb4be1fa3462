# sheen_add_shaders(<target> SOURCES <file>... [TARGETS <name>...] [OUTPUT_DIR <dir>] [HEADERS] [OPTIONS <flag>...])
#
# Adds a target that compiles all the sources in one process, again whenever one of them or of their includes changes.
function(sheen_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HEADERS" "OUTPUT_DIR" "SOURCES;TARGETS;OPTIONS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sheen_add_shaders takes SOURCES, and may take TARGETS, OUTPUT_DIR, HEADERS and OPTIONS")
  endif()
  if(NOT arg_TARGETS)
    set(arg_TARGETS spirv)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIR BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  if(NOT arg_OUTPUT_DIR)
    set(arg_OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  if(arg_HEADERS)
    list(APPEND arg_OPTIONS --header)
  endif()
  list(JOIN arg_TARGETS "," targets)

  set(sources "")
  set(arguments "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND sources "${source}")
    string(APPEND arguments "\"${source}\"\n")
  endforeach()
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(GENERATE OUTPUT "${stem}.rsp" CONTENT "${arguments}")

  # The outputs' names depend on the options, so a stamp stands for them all.
  string(REPLACE " " "\\ " rule_target "${stem}.stamp")
  add_custom_command(
    OUTPUT "${stem}.stamp"
    COMMAND sheen::cli "@${stem}.rsp" -t "${targets}" -o "${arg_OUTPUT_DIR}/" --cache "${stem}.cache"
            -MF "${stem}.d" -MT "${rule_target}" ${arg_OPTIONS}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.stamp"
    DEPENDS sheen::cli "${stem}.rsp" ${sources}
    DEPFILE "${stem}.d"
    COMMENT "Compiling the shaders of ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${stem}.stamp")
endfunction()
