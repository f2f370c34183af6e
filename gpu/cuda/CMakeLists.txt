if(NOT ISOSCOPE_CUDA)
    return()
endif()
add_library(isoscope_cuda MODULE cuda_device.cpp cuda_fft.cpp cuda_dft.cpp context.cpp handles.cpp dft_kernel.cu)
set_target_properties(isoscope_cuda PROPERTIES PREFIX "" OUTPUT_NAME isoscope-cuda
    INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR};/usr/local/cuda/lib64")
target_link_libraries(isoscope_cuda PRIVATE isoscope_core CUDA::cudart CUDA::cufft)
target_link_options(isoscope_cuda PRIVATE LINKER:--no-undefined LINKER:--as-needed)
