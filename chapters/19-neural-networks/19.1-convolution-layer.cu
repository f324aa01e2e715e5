// %%
// # A convolution layer
// How does a program tell a cat from a car? A **neural network** does it with a chain of simple
// functions, called **layers**. Each layer takes an array of numbers and makes a new one. The first
// array is the picture, and the last holds a score for each possible answer.
//
// A layer multiplies its input by numbers called **weights**. No programmer chooses them. They are
// found by **training**: the network is shown many examples, and after each mistake its weights are
// changed a little. Using the finished network is called **inference**. For us, the weights are
// simply one more input array.
//
// Many networks for pictures spend most of their time in **convolution layers**, which look for
// small patterns such as edges. How much work is such a layer, and how do we give it to threads?

// %% fold: Includes
#include <opencv2/imgproc.hpp>
#include <vector>
#include <wb/image.hpp>
#include <wb/profile.cuh>

#include "layer.cuh"

// %%
// ## From one mask to many filters
// Lesson {lesson}`8.1` slid one 3×3 mask over a grey picture. A colour picture has three numbers in
// each pixel, its **channels**. So the layer uses a mask for each channel, and adds all the
// results. This set of masks is a **filter**.
//
// One filter finds one pattern. Its output, the **feature map**, is large where the picture has
// that pattern. A layer has many filters, and their feature maps are the channels of its output.
// The next layer can then look for combinations of patterns, such as two edges that form a corner.
//
// :::{diagram} channels
// Two input channels and two filters. One output needs the 3×3 window in *every* input channel.
// The second filter reads the same windows, with other weights.
// :::
//
// Pixels outside the picture count as zero. This is called **padding**, and a padding of one pixel
// makes the output as wide and as high as the input.
//
// ## Four dimensions in one array
// A network handles several pictures at once, a **batch**, to have enough work for the GPU. So an
// element has four indices: picture (N), row (H), column (W) and channel (C). An array with any
// number of dimensions is called a **tensor**. We store ours in the order **NHWC**, in which the
// last index changes fastest. The channels of one pixel are then neighbours.
//
// :::{diagram} nhwc
// The start of a tensor that is 2 pixels wide and has 3 channels. The next pixel is 3 floats
// further on, and the next row is 6.
// :::
//
// ## One thread for each output
// `Layer` holds the five sizes. Neighbouring threads take neighbouring output channels of one
// pixel. They read the same input, which is broadcast. We store the weights with the output channel
// last, so their reads of the weights are coalesced ({lesson}`6.2a`).

/// Computes one output channel of one pixel in each thread.
__global__ void convolve_directly(const float* in, const float* weights, float* out, Layer layer) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= layer.outputs()) return;
  const int filter = index % layer.out_channels;
  const int pixel = index / layer.out_channels;
  const int x = pixel % layer.width;
  const int y = pixel / layer.width % layer.height;

  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      // The padding is zero, so it adds nothing.
      if (y + dy < 0 || y + dy >= layer.height || x + dx < 0 || x + dx >= layer.width) continue;
      const float* const neighbour = &in[(pixel + dy * layer.width + dx) * layer.in_channels];
      const int first_term = ((dy + 1) * 3 + dx + 1) * layer.in_channels;
      for (int channel = 0; channel < layer.in_channels; ++channel) {
        sum += neighbour[channel] * weights[(first_term + channel) * layer.out_channels + filter];
      }
    }
  }
  out[index] = sum;
}

/// Launches a thread for each output.
void convolve(const float* in, const float* weights, float* out, Layer layer) {
  convolve_directly<<<wb::blocks_for(layer.outputs(), 256), 256>>>(in, weights, out, layer);
}

// %%
// A weighted sum of weighted sums is just another weighted sum. So a chain of convolutions could
// do no more than one large convolution. Networks therefore put an **activation function** between
// the layers, which changes each number in a way that is not linear. The simplest is **ReLU**, the
// rectified linear unit. It keeps positive numbers, and replaces negative ones by zero.

/// Applies ReLU to each number, in place.
__global__ void relu(float* numbers, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) numbers[i] = fmaxf(numbers[i], 0.0f);
}

// %%
// ## Feature maps of a photograph
// We choose four filters ourselves. Two find edges, with the Sobel masks of lesson {lesson}`8.1`.
// Two compare colours. The first layer of a trained network usually has filters of both kinds.

/// The weight of `filter` for `channel` of the neighbour at (`dx`, `dy`).
float chosen_weight(int filter, int dx, int dy, int channel) {
  const float red_minus_blue[3] = {-1, 0, 1};  // OpenCV's channels are blue, green and red.
  if (filter == 0) return dx * (dy == 0 ? 2 : 1) / 6.0f;  // Right minus left.
  if (filter == 1) return dy * (dx == 0 ? 2 : 1) / 6.0f;  // Below minus above.
  if (filter == 2) return red_minus_blue[channel] / 6;
  return -red_minus_blue[channel] / 3;
}

// %% fold: Running the layer on a photograph, and checking it against OpenCV
/// One feature map, computed by OpenCV.
cv::Mat feature_map_by_opencv(const cv::Mat& photo, int filter) {
  cv::Mat sum = cv::Mat::zeros(photo.size(), CV_32F);
  for (int channel = 0; channel < 3; ++channel) {
    cv::Matx33f mask;
    for (int i = 0; i < 9; ++i) mask.val[i] = chosen_weight(filter, i % 3 - 1, i / 3 - 1, channel);
    cv::Mat plane;
    cv::Mat filtered;
    cv::extractChannel(photo, plane, channel);
    cv::filter2D(plane, filtered, CV_32F, mask, {-1, -1}, 0, cv::BORDER_CONSTANT);
    sum += filtered;
  }
  return cv::max(sum, 0);
}

/// Shows the photograph and its four feature maps.
void show_feature_maps() {
  cv::Mat photo;
  wb::read_image("data/astronaut.png").convertTo(photo, CV_32F, 1.0 / 255);
  cv::resize(photo, photo, {171, 171}, 0, 0, cv::INTER_AREA);
  wb::show({.name = "photo",
            .caption = "The input: Eileen Collins, by NASA. Public domain.",
            .alt = "An astronaut in an orange suit, beside a flag and a model of a space shuttle."},
           photo);

  const Layer layer{1, photo.rows, photo.cols, 3, 4};
  std::vector<float> chosen;
  for (int term = 0; term < layer.filter_size(); ++term) {
    for (int filter = 0; filter < 4; ++filter) {
      chosen.push_back(chosen_weight(filter, term / 3 % 3 - 1, term / 9 - 1, term % 3));
    }
  }
  const wb::DeviceBuffer<float> in(wb::pixels<float>(photo));
  const wb::DeviceBuffer<float> weights(chosen);
  const wb::DeviceBuffer<float> out(layer.outputs());
  convolve(in.data(), weights.data(), out.data(), layer);
  relu<<<wb::blocks_for(layer.outputs(), 256), 256>>>(out.data(), layer.outputs());
  cv::Mat maps(photo.size(), CV_32FC4);
  out.copy_to(maps.ptr<float>());

  const wb::Picture pictures[4] = {
      {"rightwards", "Right minus left.", "White lines where the photograph brightens rightwards."},
      {"downwards", "Below minus above.", "White lines where the photograph brightens downwards."},
      {"reddish", "Red minus blue.", "The orange suit and the flag's red stripes are bright."},
      {"bluish", "Blue minus red.", "Mostly black, with the blue of the flag and a badge bright."}};
  for (int filter = 0; filter < 4; ++filter) {
    cv::Mat map;
    cv::extractChannel(maps, map, filter);
    wb::check_close("feature map " + std::to_string(filter) + " matches OpenCV",
                    wb::pixels<float>(map), wb::pixels<float>(feature_map_by_opencv(photo, filter)),
                    {.absolute = 1e-5});
    wb::show(pictures[filter], map);
  }
}

// %%
// :::{output} photo
// :::
//
// ::::{predict} After ReLU, does "right minus left" show both sides of a bright object?
// No, only its left side, where the picture gets brighter towards the right. On the other side the
// sum is negative, and ReLU makes it zero. A network needs a second filter for the opposite edge.
//
// :::{output} rightwards downwards reddish bluish
// :::
//
// In the same way, the last two filters have opposite signs, and keep different parts of the
// picture.
// ::::
//
// ## A layer of real size
// We time two layers of **ResNet**, a well-known network for recognising photographs, on a batch of
// 64. The early layer has 56×56 pixels and 64 channels. The late one has 14×14 pixels and 256
// channels. Both need the same arithmetic. For comparison we also copy the early layer's input to
// its output, which moves the bytes that any kernel must move.

/// Times the kernel on a test's random input, and checks it against double precision.
wb::Measurement time_direct(LayerTest& test) {
  return test.time_and_check("the direct kernel", [&] {
    convolve(test.in.data(), test.weights.data(), test.out.data(), test.layer);
  });
}

int main() {
  show_feature_maps();
  LayerTest awkward(awkward_layer);
  LayerTest early(early_layer());
  LayerTest late(late_layer());
  time_direct(awkward);
  const wb::Measurement early_ms = time_direct(early);
  const wb::Measurement late_ms = time_direct(late);
  const wb::Measurement copy_ms = wb::time_ms([&] {
    WB_CUDA(cudaMemcpyAsync(early.out.data(), early.in.data(), early.in.bytes(),
                            cudaMemcpyDeviceToDevice));
  });

  // %% fold: Reporting
  wb::Chart chart{.name = "times",
                  .x_label = "Work",
                  .y_label = "Time (ms)",
                  .alt = "The time of the direct kernel on two layers, and that of a copy."};
  chart.add(early.layer.label(), early_ms);
  chart.add(late.layer.label(), late_ms);
  chart.add("a copy of the first input", copy_ms);
  wb::show(chart);
  wb::value("early_rate", wb::gigaflops(early.layer.operations(), early_ms), "GFLOP/s");
  wb::value("late_rate", wb::gigaflops(late.layer.operations(), late_ms), "GFLOP/s");
  wb::value("times_copy", early_ms / copy_ms);
  const wb::Counts counts = wb::count([&] {
    convolve(awkward.in.data(), awkward.weights.data(), awkward.out.data(), awkward.layer);
  });
  wb::value("loads_per_term", counts.global_loads / (awkward.layer.operations() / 2));
}

// %%
// :::{output} times
// :::
//
// :::{claim} times_copy > 10
// The early layer takes {value}`times_copy` times as long as the copy.
// :::
//
// So the size of the arrays is not the problem. In the early layer, each output needs
// $9 \times 64 = 576$ multiply-adds, but only 4 bytes of input and 4 of output must pass through
// DRAM. That is 144 operations for each byte, and by the roofline model ({lesson}`5.1`) only
// arithmetic should limit it.
//
// Yet we reach only {value}`early_rate` there, and {value}`late_rate` on the late layer. Look at
// the inner loop: it makes two loads for each multiply-add. On a small layer, where the padding
// saves some, the simulator counts {value}`loads_per_term` loads for each multiply-add. Most of
// these loads find their data in a cache, but each one still takes time. The first matrix product
// ({lesson}`4.3`) had the same problem, and lesson {lesson}`19.2` uses the same solution.
//
// ## Try it
// 1. How many weights does the early layer have? Does that depend on the size of the pictures?
// 2. Remove the two tests of `x + dx` from the kernel, and run on the simulator. What does it
//    report? Which pixel would a thread in the middle of the last column read instead of a zero?
// 3. Change filter 3 so that it finds the edges that filter 0 misses.
// 4. (Needs a GPU.) Give neighbouring threads neighbouring *pixels* of one filter. Which accesses
//    are no longer coalesced, and what does that cost?
