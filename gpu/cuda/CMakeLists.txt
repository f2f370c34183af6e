if(NOT ISOSCOPE_CUDA)
    return()
endif()
isoscope_sources(sources *.cpp *.cu)
add_library(isoscope_cuda MODULE ${sources})
set_target_properties(isoscope_cuda PROPERTIES PREFIX "" OUTPUT_NAME isoscope-cuda
    INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR};/usr/local/cuda/lib64")
target_link_libraries(isoscope_cuda PRIVATE isoscope_core CUDA::cudart CUDA::cufft)
target_link_options(isoscope_cuda PRIVATE LINKER:--no-undefined LINKER:--as-needed)
