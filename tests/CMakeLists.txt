pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

# tests/unit mirrors src/, and makes one program.
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.c)
add_executable(unit ${unit_sources})
set_target_properties(unit PROPERTIES C_EXTENSIONS ON)
target_include_directories(unit PRIVATE unit "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(unit PRIVATE _DEFAULT_SOURCE UD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit PRIVATE ud_static PkgConfig::CRITERION)
add_test(NAME unit COMMAND unit)
