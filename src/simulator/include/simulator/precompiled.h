// Clang wants a main file to precompile. All that is in the result comes from -include flags.
