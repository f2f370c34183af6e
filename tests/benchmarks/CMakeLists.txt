# Timed comparisons. They are no tests, because their results depend on the machine.
add_library(isoscope_bench STATIC comparison.cpp)
target_link_libraries(isoscope_bench PUBLIC isoscope_core)

add_executable(bench_cpu bench_cpu.cpp multiply_add_peak.cpp)
target_link_libraries(bench_cpu PRIVATE isoscope_bench PkgConfig::FFTW)
set_source_files_properties(multiply_add_peak.cpp PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")
add_executable(bench_hybrid bench_hybrid.cpp)
target_link_libraries(bench_hybrid PRIVATE isoscope_bench)
add_custom_target(benchmarks DEPENDS bench_cpu bench_hybrid)

if(ISOSCOPE_CUDA)
    add_executable(bench_cuda bench_cuda.cpp gpu_peak.cu ${PROJECT_SOURCE_DIR}/gpu/cuda/handles.cpp)
    target_link_libraries(bench_cuda PRIVATE isoscope_bench CUDA::cudart CUDA::cufft)
    add_dependencies(bench_cuda isoscope_cuda)
    add_dependencies(benchmarks bench_cuda)
endif()

if(ISOSCOPE_GUI)
    find_package(SQLiteCpp REQUIRED)
    add_executable(bench_window bench_window.cpp)
    target_link_libraries(bench_window PRIVATE isoscope_bench isoscope_ui SQLiteCpp)
    add_dependencies(benchmarks bench_window)
endif()
