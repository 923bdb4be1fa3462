# The files that `sheen -o DIR/` writes for each input, as suffixes of its name.
function(_sheen_suffixes result)
  set(names ${ARGN})
  list(TRANSFORM names REPLACE "^glsl$" glsl-vk)
  list(TRANSFORM names REPLACE "^essl$" essl-300)
  set(extensions ${names})
  foreach(rule "-.*;" "spirv;spv" "essl;glsl" "msl;metal")
    list(GET rule 0 from)
    list(GET rule 1 to)
    list(TRANSFORM extensions REPLACE "${from}" "${to}")
  endforeach()
  set(suffixes "")
  foreach(name extension IN ZIP_LISTS names extensions)
    set(sharing ${extensions})
    list(FILTER sharing INCLUDE REGEX "^${extension}$")
    if(sharing STREQUAL extension)
      list(APPEND suffixes ".${extension}")
    else()
      list(APPEND suffixes ".${name}.${extension}")
    endif()
  endforeach()
  set(${result} ${suffixes} PARENT_SCOPE)
endfunction()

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
  if(NOT arg_OUTPUT_DIR)
    set(arg_OUTPUT_DIR .)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIR BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  _sheen_suffixes(suffixes ${arg_TARGETS})
  if(arg_HEADERS)
    list(APPEND arg_OPTIONS --header)
    set(suffixes .h)
  endif()
  if(arg_OPTIONS MATCHES "--permute")  # only sheen knows those names
    set(suffixes "")
  endif()
  list(JOIN arg_TARGETS "," targets)

  set(sources "")
  set(arguments "")
  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND sources "${source}")
    string(APPEND arguments "\"${source}\"\n")
    cmake_path(GET source FILENAME file)
    foreach(suffix IN LISTS suffixes)
      list(APPEND outputs "${arg_OUTPUT_DIR}/${file}${suffix}")
    endforeach()
  endforeach()
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(GENERATE OUTPUT "${stem}.rsp" CONTENT "${arguments}")

  string(REPLACE " " "\\ " rule_target "${stem}.stamp")
  add_custom_command(
    OUTPUT "${stem}.stamp" ${outputs}
    COMMAND sheen::cli "@${stem}.rsp" -t "${targets}" -o "${arg_OUTPUT_DIR}/" --cache "${stem}.cache"
            -MF "${stem}.d" -MT "${rule_target}" ${arg_OPTIONS}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.stamp"
    DEPENDS sheen::cli "${stem}.rsp" ${sources}
    DEPFILE "${stem}.d"
    COMMENT "Compiling the shaders of ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${stem}.stamp")
endfunction()
