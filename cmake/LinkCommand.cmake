# Links the command, statically where that works: loading shared libraries takes longer than a
# typical compose does.

include(CheckCSourceCompiles)

set(ud_archives ${JANSSON_STATIC_LDFLAGS} ${UD_DEPENDENCIES_STATIC_LDFLAGS})

# Sets UD_STATIC_LINK_WORKS if the C library and all of `libraries` are here as archives.
function(ud_try_static_link libraries)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static)
  set(CMAKE_REQUIRED_LIBRARIES ${libraries})
  set(CMAKE_REQUIRED_FLAGS -fno-builtin)
  # Calling into each library shows whether pkg-config named all that it needs.
  set(functions yaml_parser_parse deflate json_loadb)
  if(UD_MAGIC AND MAGIC_FOUND)
    list(APPEND functions magic_buffer)
  endif()
  foreach(name IN LISTS functions)
    string(APPEND declarations "int ${name}(void);\n")
    string(APPEND calls "${name}() + ")
  endforeach()
  check_c_source_compiles("${declarations}int main(void) { return ${calls}0; }"
                          UD_STATIC_LINK_WORKS)
endfunction()

# Links a program with the library and jansson.
function(ud_link_program target static)
  if(static)
    # Not through ud_static, which would bring the shared dependencies with it.
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:ud_objects>)
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include"
                               ${JANSSON_INCLUDE_DIRS})
    target_link_libraries(${target} PRIVATE ${ud_archives})
    target_link_options(${target} PRIVATE -static)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  else()
    target_link_libraries(${target} PRIVATE ud_static PkgConfig::JANSSON)
  endif()

  if(UD_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT APPLE)
    # The tests start it thousands of times, and the loader would relocate each check's data.
    target_link_options(${target} PRIVATE -static-libasan -static-libubsan -no-pie)
  endif()
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-dead_strip)
  else()
    target_link_options(${target} PRIVATE LINKER:--gc-sections)
  endif()
  if(MINGW)
    # The stack is as large as on the other systems, since the limits on nesting assume it.
    target_link_options(${target} PRIVATE LINKER:--no-insert-timestamp LINKER:--stack,8388608)
  endif()
endfunction()

function(ud_link_command target)
  set(static ${UD_STATIC_COMMAND})
  if(static STREQUAL "AUTO")
    set(static OFF)
    # Neither macOS nor the sanitizers have a static C library.
    if(NOT APPLE AND NOT UD_SANITIZE)
      ud_try_static_link("${ud_archives}")
      set(static ${UD_STATIC_LINK_WORKS})
    endif()
  endif()
  ud_link_program(${target} ${static})
  if(MINGW)
    # It starts at wmain.
    target_link_options(${target} PRIVATE -municode)
  endif()
endfunction()
