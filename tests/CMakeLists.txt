pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(layers pgo_cli pgo_launcher pgo_merge)

# Each unit/test_NAME.c is a cmocka program; the other C files there serve all of them.
file(GLOB programs CONFIGURE_DEPENDS unit/test_*.c)
file(GLOB helpers CONFIGURE_DEPENDS unit/*.c)
list(REMOVE_ITEM helpers ${programs})

add_library(unit_helpers STATIC ${helpers})
target_link_libraries(unit_helpers PUBLIC ${layers} PkgConfig::CMOCKA)

foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE unit_helpers)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_executable(fail_allocations faults/fail_allocations.c faults/allocator.c)
target_link_libraries(fail_allocations PRIVATE pgo_merge)
target_compile_definitions(fail_allocations PRIVATE $<$<BOOL:${PGOMETA_SANITIZE}>:PGOMETA_SANITIZE>)
set_target_properties(fail_allocations PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Every build compiles the fuzz targets, so that they cannot rot; only clang can link them.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
add_custom_target(fuzzers)
foreach(source IN LISTS fuzzers)
  get_filename_component(name ${source} NAME_WE)
  if(PGOMETA_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE ${layers})
  add_dependencies(fuzzers ${name})
endforeach()
