pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(layers pgo_cli pgo_compile pgo_launcher pgo_plugin pgo_merge)

# Each test_NAME.c is a cmocka program; the C files in support/ serve all of them.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS test_*.c)
file(GLOB helpers CONFIGURE_DEPENDS support/*.c)

add_library(unit_helpers STATIC ${helpers})
target_include_directories(unit_helpers PUBLIC support)
target_link_libraries(unit_helpers PUBLIC ${layers} PkgConfig::CMOCKA)

foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE unit_helpers)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_library(faults OBJECT faults/allocator.c faults/command_jobs.c faults/compile_jobs.c
  faults/failing_calls.c faults/jobs.c)
target_link_libraries(faults PUBLIC pgo_compile)
target_compile_definitions(faults PRIVATE $<$<BOOL:${PGOMETA_SANITIZE}>:PGOMETA_SANITIZE>)
foreach(name pgo_arena_alloc pgo_arena_text pgo_arena_strdup pgo_arena_printf pgo_map_insert
    pgo_names_add words_append pgo_mapping_open pipe2 memfd_create pthread_create clang_rerun
    probe_cache_get probe_cache_put)
  target_link_options(faults INTERFACE LINKER:--wrap=${name})
endforeach()
foreach(name fail_allocations damage_bytes)
  add_executable(${name} faults/${name}.c)
  target_link_libraries(${name} PRIVATE faults)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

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
