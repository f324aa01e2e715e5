// %% kind: optimise
// # One mask for each channel
//
// Networks for phones save work with **depthwise convolution**. Each channel has its own 3×3 mask,
// and the channels are never added together. The picture is in NHWC order, with a padding of zeros
// ({lesson}`19.1`).
//
// The kernel below is right, but it wastes most of each sector that it loads ({lesson}`6.2a`). The
// number of channels is a multiple of 8, so one pixel's channels fill whole sectors. Get the same
// result with at most **18 loaded sectors and one stored sector for every 8 outputs**.
//
// You may change which thread computes which output. You may also store the weights in another
// order: `weight_index` tells the checker where to put each one.

/// Where the weight of `channel` for `cell` is stored. The cells of a mask are numbered 0 to 8.
__host__ __device__ int weight_index(int channel, int cell, [[maybe_unused]] int channels) {
  // %% solution:
  // Neighbouring threads will have neighbouring channels, and read the same cell at the same time.
  // So those weights must be neighbours.
  return cell * channels + channel;
  // %% starter:
  // return channel * 9 + cell;
  // %%
}

/// `in` and `out` have the shape [height][width][channels]. There is a thread for each output.
__global__ void depthwise(const float* in, const float* weights, float* out, int height, int width,
                          int channels) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= height * width * channels) return;
  // %% solution:
  // In NHWC order the channel changes fastest in memory, so it must change fastest from thread to
  // thread too. Eight neighbouring threads then share each sector of the input and the output.
  const int channel = index % channels;
  const int pixel = index / channels;
  // %% starter:
  // const int pixel = index % (height * width);
  // const int channel = index / (height * width);
  // %%
  float sum = 0;
  for (int cell = 0; cell < 9; ++cell) {
    const int y = pixel / width + cell / 3 - 1;
    const int x = pixel % width + cell % 3 - 1;
    if (y < 0 || y >= height || x < 0 || x >= width) continue;
    const float weight = weights[weight_index(channel, cell, channels)];
    sum += weight * in[(y * width + x) * channels + channel];
  }
  out[pixel * channels + channel] = sum;
}

// %% hint:
// How far apart in `in` are the numbers that threads 0 and 1 read? Which index would make them
// neighbours?

// %% hint:
// Give neighbouring threads neighbouring channels. Then look at the weights that they read in one
// iteration: those are now 9 floats apart. Store all the channels' weights for one cell together.

// %% wrong: budget
// Reorders the threads but not the weights, whose reads are now scattered.
// - return cell * channels + channel;
// + return channel * 9 + cell;

// %% wrong: wrong-element
// Keeps the old factor 9 in the new order, so that several weights share a place.
// - return cell * channels + channel;
// + return cell * 9 + channel;

// %% harness:
void run(const float* in, const float* masks, float* out, int height, int width, int channels) {
  float arranged[9 * 64] = {};  // No case has more than 64 channels.
  for (int i = 0; i < 9 * channels; ++i) arranged[weight_index(i / 9, i % 9, channels)] = masks[i];
  float* weights = nullptr;
  cudaMalloc(&weights, sizeof arranged);
  cudaMemcpy(weights, arranged, sizeof arranged, cudaMemcpyHostToDevice);
  depthwise<<<(height * width * channels + 127) / 128, 128>>>(in, weights, out, height, width,
                                                              channels);
  cudaFree(weights);
}

// %% checker:
#include <wb/exercise/checker.hpp>

void add_picture(wb::Checker& checker, int height, int width, int channels) {
  const int count = height * width * channels;
  const std::vector<float> in = checker.ints<float>(count, 1, 9);
  const std::vector<float> masks = checker.ints<float>(9 * channels, -3, 3);
  std::vector<float> out(count);
  for (int i = 0; i < count; ++i) {
    const int channel = i % channels;
    for (int cell = 0; cell < 9; ++cell) {
      const int y = i / channels / width + cell / 3 - 1;
      const int x = i / channels % width + cell % 3 - 1;
      if (y < 0 || y >= height || x < 0 || x >= width) continue;
      out[i] += masks[channel * 9 + cell] * in[(y * width + x) * channels + channel];
    }
  }
  const double sectors = count / 8.0;
  checker.add_case()
      .input("in", in, {.width = width * channels})
      .input("masks", masks, {.width = 9, .on_host = true})
      .output("out", out, {.width = width * channels})
      .number("height", height)
      .number("width", width)
      .number("channels", channels)
      .at_most("global_load_sectors", 18 * sectors)
      .at_most("global_store_sectors", sectors);
}

void check(wb::Checker& checker) {
  checker.require_shared_work();
  add_picture(checker, 2, 3, 8);
  add_picture(checker, 7, 9, 8);
  add_picture(checker, 6, 5, 40);
  add_picture(checker, 11, 10, 32);
}
