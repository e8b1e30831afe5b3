/* Clang's CUDA wrapper includes this even where cuRAND is not installed. */
