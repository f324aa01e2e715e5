// A GPU would read the first half of the host's number as a double.
__global__ void twice(long double* value) {
  *value *= 2;  // expect-error: long double
}

int main() {
  twice<<<1, 1>>>(nullptr);
}
