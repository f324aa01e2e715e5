// A finding calls each array and pointer what the source calls it.
struct Base {
  int* first;
};

struct Matrix : Base {
  Matrix(int* data) : Base{data}, cells2(data) {}
  int* cells2;
};

__global__ void second_local_array(int* out, int i) {
  int row[8] = {};
  int row2[4] = {};
  row[i] = 1;
  row2[i] = 2;  // expect: out-of-bounds, naming 'row2'
  *out = row[0] + row2[0];
}

__global__ void pointers(int* out, int* out2, Matrix matrix, int i) {
  out[0] = 0;
  out2[i] = 1;           // expect: out-of-bounds, naming 'out2'
  matrix.first[i] = 2;   // expect: out-of-bounds, naming 'first'
  matrix.cells2[i] = 3;  // expect: out-of-bounds, naming 'cells2'
  {
    int* out = out2;
    out[i] = 4;  // expect: out-of-bounds, naming 'out'
  }
  [=] { out2[i] = 5; }();  // expect: out-of-bounds, naming 'out2'
}

int main() {
  int* data;
  cudaMalloc(&data, sizeof(int));
  second_local_array<<<1, 1>>>(data, 5);
  pointers<<<1, 1>>>(data, data, Matrix(data), 5);
  cudaDeviceSynchronize();
}
