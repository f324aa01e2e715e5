# CUDA on the CPU: the library that simulated programs link, and the compiler driver that builds
# them. See docs/simulator-internals.md.
add_subdirectory(runtime)
add_subdirectory(compiler)
