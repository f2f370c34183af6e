# These libraries are loaded into a user's program, so they link only the C library, and never a sanitizer's.
function(isoscope_preloaded name)
    add_library(${name} MODULE host_program.cpp ${ARGN})
    set_target_properties(${name} PROPERTIES PREFIX "" LINKER_LANGUAGE C CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON SKIP_BUILD_RPATH ON INSTALL_RPATH "")
    target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-sanitize=all
        -ftls-model=initial-exec -U_GLIBCXX_ASSERTIONS)
    target_link_options(${name} PRIVATE -fno-sanitize=all LINKER:--no-undefined LINKER:--as-needed)
endfunction()

isoscope_preloaded(isoscope-survey survey.cpp)
isoscope_preloaded(isoscope-probe board.cpp clock_calls.cpp ledger.cpp mpi_calls.cpp openmp.cpp team.cpp threads.cpp
    timeline.cpp traffic.cpp)
