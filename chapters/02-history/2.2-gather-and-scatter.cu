// %%
// # Gather and scatter
//
// Before CUDA, people computed on graphics cards by storing their data as pictures and writing
// their programs as shaders ({lesson}`2.1`). This was called **GPGPU** (general-purpose computing
// on GPUs). A fragment shader could read from any address that it computed, which is called a
// **gather**. But it could write only to its own pixel. It could not write to an address that it
// computed, which is called a **scatter**.
//
// How much does that matter? Take a **histogram**, which counts the pixels of a photograph at each
// of 256 levels of grey. Each counter is called a **bin**. On a CPU it is one line,
// `++bins[pixel]`, and that line is a scatter.
//
// :::{output} photograph
// :::
//
// :::{diagram} gather-scatter
// Five pixels with three levels of grey, counted in two ways. In a gather, each bin has one writer,
// but every thread reads every pixel. In a scatter, each pixel is read once, but several threads
// may write the same bin.
// :::

// %% fold: Includes
#include <numeric>
#include <opencv2/imgproc.hpp>

#include <wb/image.hpp>
#include <wb/lesson.cuh>
#include <wb/profile.cuh>

// %%
// ## By gathering
//
// If a thread may write only its own output, there must be one thread per bin, and each must search
// the whole photograph for the pixels that belong to it. That reads every pixel 256 times, and 256
// threads are far too few to keep a GPU busy.

constexpr int levels = 256;

/// Counts the pixels of one grey level per thread.
__global__ void gather(const unsigned char* pixels, int pixel_count, int* bins) {
  const int level = blockIdx.x * blockDim.x + threadIdx.x;
  int matches = 0;
  for (int i = 0; i < pixel_count; ++i) {
    if (pixels[i] == level) ++matches;
  }
  bins[level] = matches;
}

// %%
// ## By scattering
//
// A CUDA thread may write anywhere. So we can give each pixel a thread, and use the CPU's line
// unchanged. (The `expect` comment tells the course's tools that we know what they will find here.)

/// Adds one pixel per thread to its bin, with a plain `++`.
__global__ void scatter_racy(const unsigned char* pixels, int pixel_count, int* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pixel_count) ++bins[pixels[i]];  // expect: race on sim
}

// %%
// ::::{predict} On a GPU, does this kernel count every pixel, nearly all, or fewer than half?
// :::{claim} racy_total < pixel_count / 2
// Far fewer than half: the bins add up to {value}`racy_total` out of {value}`pixel_count`.
// :::
//
// `++` is three steps: read, add and write. If a thousand threads read a bin while it holds 7, they
// all write 8, and a thousand pixels count as one. This is a **race**: threads use the same memory,
// at least one writes, and nothing puts them in order. The result depends on timing, and the GPU
// reports no error.
//
// :::{diagram} lost-update
// Time runs from left to right. Both threads read the bin before either writes it, so one addition
// is lost.
// :::
//
// The simulator runs threads in turn, so it loses no counts, but it does notice the race. Its
// report suggests the atomic operation of the next section. It also says that a barrier
// ({lesson}`4.4`), which makes the threads of one block wait for each other, cannot help here.
//
// :::{output} race_report
// :::
// ::::
//
// ## By scattering safely
//
// An **atomic operation** reads, changes and writes a value as one step, which no other thread can
// interrupt. If several threads call `atomicAdd` on one address, the additions happen one after
// another, in some order.

/// Adds one pixel per thread to its bin.
__global__ void scatter_atomic(const unsigned char* pixels, int pixel_count, int* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pixel_count) atomicAdd(&bins[pixels[i]], 1);
}

// %%
// A **replay** shows a small launch step by step, as the simulator ran it. `wb::Replay` records
// one. Here two blocks of four threads count eight pixels, which have the levels 0 to 3.

void replay_a_scatter() {
  const wb::DeviceBuffer<unsigned char> pixels(std::vector<unsigned char>{2, 0, 2, 1, 3, 2, 0, 2});
  wb::DeviceBuffer<int> bins(std::vector<int>{0, 0, 0, 0});
  wb::show(wb::Replay{.name = "scatter"},
           [&] { scatter_atomic<<<2, 4>>>(pixels.data(), 8, bins.data()); });
  wb::check_equal("eight pixels are counted", bins.to_host(), std::vector<int>{2, 1, 4, 1});
}

// %%
// :::{replay} scatter
// A pixel's value chooses its bin. In block 0, threads 0 and 2 both add to bin 2. Press "Next line"
// to see block 1 add to the same bins, then choose bin 2 to list its four additions.
// :::

// %% fold: The reference, and reporting
std::vector<int> opencv_histogram(const cv::Mat& image) {
  cv::Mat counts;
  cv::calcHist(std::vector<cv::Mat>{image}, {0}, cv::noArray(), counts, {levels}, {0, levels});
  return wb::pixels<int>(counts);
}

void show_histograms(const std::vector<int>& atomic, const std::vector<int>& racy) {
  wb::Chart chart{.name = "histograms",
                  .draw = wb::Draw::lines,
                  .x_label = "Grey level (0 is black)",
                  .y_label = "Pixels counted",
                  .alt =
                      "The photograph's histogram, with peaks for the dark coat, the grass and "
                      "the sky. On a GPU a second line shows the racy kernel's counts."};
  for (int level = 0; level < levels; ++level) {
    chart.add("atomicAdd", level, atomic[level]);
    chart.add("Plain ++", level, wb::on_gpu(racy[level]));
  }
  wb::show(chart);
  wb::value("racy_total", wb::on_gpu(std::accumulate(racy.begin(), racy.end(), 0)));
}

void show_times(const wb::Measurement& gather_ms, const wb::Measurement& atomic_ms) {
  wb::Chart chart{.name = "times",
                  .x_label = "Kernel",
                  .y_label = "Time (ms)",
                  .alt = "Two bars: the times of the gathering and the atomic histogram."};
  chart.add("Gather", gather_ms);
  chart.add("Scatter with atomicAdd", atomic_ms);
  wb::show(chart);
  wb::value("gather_ms", gather_ms, "ms");
  wb::value("atomic_ms", atomic_ms, "ms");
}

// %%
// ## All three on a photograph
//
// `wb::read_image` loads a picture with OpenCV, an image library, and `wb::pixels` puts its bytes
// in a vector, row by row. OpenCV also shrinks the picture to suit the run, and supplies the
// reference histogram.

int main() {
  replay_a_scatter();

  const cv::Mat photograph = wb::read_image("data/camera.png", cv::IMREAD_GRAYSCALE);
  const int side = wb::size({.full = 511, .sanitized = 45, .simulated = 101});
  cv::Mat image;
  cv::resize(photograph, image, {side, side}, 0, 0, cv::INTER_NEAREST);
  const int pixel_count = side * side;
  const wb::DeviceBuffer<unsigned char> pixels(wb::pixels(image));
  const std::vector<int> expected = opencv_histogram(image);
  wb::DeviceBuffer<int> bins(levels);

  const wb::Measurement gather_ms =
      wb::time_ms([&] { gather<<<levels / 32, 32>>>(pixels.data(), pixel_count, bins.data()); });
  wb::check_equal("gathering agrees with OpenCV", bins.to_host(), expected);

  // %%
  // A scatter adds to whatever the bins hold, so they must start at zero, which `fill_bytes(0)`
  // arranges. `wb::time_prepared_ms` takes two functions. It times the second, and runs the first,
  // untimed, before each repeat.
  const int blocks = wb::blocks_for(pixel_count, 256);
  const wb::Measurement atomic_ms = wb::time_prepared_ms(
      [&] { bins.fill_bytes(0); },
      [&] { scatter_atomic<<<blocks, 256>>>(pixels.data(), pixel_count, bins.data()); });
  const std::vector<int> atomic = bins.to_host();
  wb::check_equal("scattering atomically agrees with OpenCV", atomic, expected);

  bins.fill_bytes(0);
  scatter_racy<<<blocks, 256>>>(pixels.data(), pixel_count, bins.data());
  show_histograms(atomic, bins.to_host());
  show_times(gather_ms, atomic_ms);

  // %%
  // :::{output} histograms
  // :::
  //
  // The chart's `atomicAdd` line is the true histogram, and on a GPU a second line shows the counts
  // of the kernel with the plain `++`. The gathering and the atomic kernel both match OpenCV in
  // every bin. They differ in cost:
  //
  // :::{output} times
  // :::
  //
  // :::{claim} gather_ms > 2 * atomic_ms
  // Gathering takes {value}`gather_ms`, and scattering takes {value}`atomic_ms`.
  // :::
  //
  // GPGPU programmers found faster methods than our gather, such as drawing each pixel as a point
  // at its bin's position. But each algorithm needed a special method of its own. With scatter and
  // atomic operations (*atomics* for short), you can write the algorithm directly.
  //
  // Atomics have a cost, since threads that update the same bin must wait for each other. Where a
  // gather does no extra work, it is still the better choice: each output has only one writer, so
  // no threads can conflict. Most kernels in this course are gathers for that reason.
  //
  // ## Try it
  //
  // 1. (Needs a GPU.) Run the lesson several times, and compare the values of `racy_total`. Is it
  //    ever the same twice?
  // 2. (Needs a GPU.) Make the image a single shade, with `image.setTo(128)` after `cv::resize`.
  //    Which kernel's time changes?
  // 3. Mirror a picture into a second one, once as a gather and once as a scatter. Why does this
  //    scatter need no atomics?

  // %% fold: Reporting
  wb::value("pixel_count", pixel_count);
  wb::show({.name = "photograph",
            .caption = "Photograph by Lav Varshney (CC0).",
            .alt = "A grey photograph of a man in a dark coat behind a camera on a tripod."},
           photograph);
}
