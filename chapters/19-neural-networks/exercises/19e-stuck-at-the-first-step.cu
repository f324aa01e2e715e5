// %% kind: debug
// # Stuck at the first step
//
// A **recurrent network** reads a sequence, such as a sound, one step at a time. It keeps a
// *state*, which is its memory of the earlier steps. In this tiny one, each number of the state is
// halved, gets the step's input added, and goes through ReLU. Every step's state is saved in
// `history`.
//
// The program worked while it called `queue_step` once for each step. To save launch overhead, the
// checker now captures **one** call in a CUDA graph, and launches that graph for every step
// ({lesson}`19.6`). Now only the first row of `history` is written.
//
// Fix it. `spare` points to one `int` in device memory, which is 0 before the first step. You may
// add a kernel.

constexpr int block_size = 32;

/// Updates element `i` of the state for one step. `inputs` and `history` have a row for each step.
__device__ void update(const float* inputs, float* state, float* history, int size, int step,
                       int i) {
  state[i] = fmaxf(state[i] / 2 + inputs[step * size + i], 0.0f);
  history[step * size + i] = state[i];
}

// %% solution:
// A graph keeps the arguments that its launches had during the capture, and host code does not run
// again. So the number of the step must live in device memory, and the graph itself must increase
// it. That needs a second kernel: inside the first, one block could change the number before
// another block has read it.

/// Updates the whole state, for the step whose number is at `step`.
__global__ void take_step(const float* inputs, float* state, float* history, int size,
                          const int* step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) update(inputs, state, history, size, *step, i);
}

/// Moves on to the next step.
__global__ void count_step(int* step) {
  ++*step;
}

/// Puts the work of the next step in `stream`.
void queue_step(const float* inputs, float* state, float* history, int size, int* spare,
                cudaStream_t stream) {
  const int blocks = (size + block_size - 1) / block_size;
  take_step<<<blocks, block_size, 0, stream>>>(inputs, state, history, size, spare);
  count_step<<<1, 1, 0, stream>>>(spare);
}
// %% starter: wrong-element
// /// Updates the whole state, for one step.
// __global__ void take_step(const float* inputs, float* state, float* history, int size,
//                           int step) {
//   const int i = blockIdx.x * blockDim.x + threadIdx.x;
//   if (i < size) update(inputs, state, history, size, step, i);
// }
//
// int next_step = 0;
//
// /// Puts the work of the next step in `stream`.
// void queue_step(const float* inputs, float* state, float* history, int size,
//                 [[maybe_unused]] int* spare, cudaStream_t stream) {
//   const int blocks = (size + block_size - 1) / block_size;
//   take_step<<<blocks, block_size, 0, stream>>>(inputs, state, history, size, next_step);
//   ++next_step;
// }
// %%

// %% hint:
// How many times does the host run `++next_step`? Which value of `step` does the graph keep?

// %% hint:
// Keep the number of the step in `*spare`, and let `take_step` read it there. What can increase it
// after *all* the blocks have read it?

// %% hint:
// Launch a second kernel with one thread, in the same stream, which adds 1 to `*spare`.

// %% wrong: race
// Increases the number in the same kernel, while other threads may still have to read it.
// - const int* step) {
// + int* step) {
// - size, *step, i);
// + size, *step, i);
// + if (i == 0) ++*step;
// - count_step<<<1, 1, 0, stream>>>(spare);

// %% wrong: wrong-element
// Clears the number in `queue_step`. The clearing becomes part of the graph, and runs in every
// step.
// - const int blocks =
// + cudaMemsetAsync(spare, 0, sizeof(int), stream);
// + const int blocks =

// %% harness:
void run(const float* inputs, float* history, int steps, int size) {
  float* state = nullptr;
  int* spare = nullptr;
  cudaStream_t stream = nullptr;
  cudaMalloc(&state, size * sizeof(float));
  cudaMalloc(&spare, sizeof(int));
  cudaStreamCreate(&stream);
  cudaMemsetAsync(state, 0, size * sizeof(float), stream);
  cudaMemsetAsync(spare, 0, sizeof(int), stream);

  cudaGraph_t recorded = nullptr;
  cudaGraphExec_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  queue_step(inputs, state, history, size, spare, stream);
  cudaStreamEndCapture(stream, &recorded);
  cudaGraphInstantiate(&graph, recorded, 0);
  for (int step = 0; step < steps; ++step) cudaGraphLaunch(graph, stream);
  cudaStreamSynchronize(stream);

  cudaGraphExecDestroy(graph);
  cudaGraphDestroy(recorded);
  cudaStreamDestroy(stream);
  cudaFree(spare);
  cudaFree(state);
}

// %% checker:
#include <wb/exercise/checker.hpp>

void add_sequence(wb::Checker& checker, int steps, int size) {
  const std::vector<float> inputs = checker.ints<float>(steps * size, -4, 9);
  std::vector<float> history(inputs.size());
  for (int i = 0; i < steps * size; ++i) {
    const float sum = (i < size ? 0 : history[i - size] / 2) + inputs[i];
    history[i] = sum > 0 ? sum : 0;
  }
  checker.add_case()
      .input("inputs", inputs, {.width = size})
      .output("history", history, {.width = size, .absolute = 1e-4})
      .number("steps", steps)
      .number("size", size);
}

void check(wb::Checker& checker) {
  checker.require_shared_work();
  add_sequence(checker, 3, 4);
  add_sequence(checker, 9, 1);
  add_sequence(checker, 2, 33);
  add_sequence(checker, 12, 200);
}
