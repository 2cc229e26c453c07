// Starts CUDA and ends: the least that any command which uses the GPU must spend.
int main() { return cudaFree(nullptr) == cudaSuccess ? 0 : 1; }
