// %%
// # Can copying and computing overlap?
//
// So far our programs have worked in three stages: *upload* all the input from the host to the
// device, compute, and *download* all the results. But a GPU has **copy engines**, hardware that
// moves data while the SMs compute. A GPU with two of them can upload and download at the same
// time. If we run the stages one after another, two of these three units are idle at every moment.
//
// A **stream** is a queue of work for the GPU. Operations in one stream run in order, and
// operations in different streams may overlap. Until now, everything has gone into the **default
// stream**, which CUDA uses when you name no other.
//
// :::{diagram} overlap
// Each stream uploads its chunk ("up"), runs the kernel on it ("run") and downloads it ("down").
// Look down the third column: chunk 0 is downloaded while chunk 1 is computed and chunk 2 is
// uploaded. The drawing gives all three stages the same length.
// :::

// %% fold: Includes
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <wb/lesson.cuh>

constexpr int block_size = 256;

// %%
// ## A job in three stages
//
// The kernel scrambles each number many times, so that it takes about as long as a copy. Each
// element is independent of the rest, so we can cut the array wherever we like.

__host__ __device__ unsigned scramble(unsigned bits, int rounds) {
  for (int round = 0; round < rounds; ++round) bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
  return bits;
}

/// Scrambles each number in place.
__global__ void scramble_all(unsigned* numbers, int count, int rounds) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) numbers[index] = scramble(numbers[index], rounds);
}

// %%
// Each stage takes a stream. It is the last argument of `cudaMemcpyAsync`, and the fourth in a
// launch's `<<<...>>>`, after the size of dynamic shared memory. All three calls are
// **asynchronous**: they put their work in the queue, and return without waiting for it.

struct Job {
  const unsigned* input;  // On the host.
  unsigned* output;       // On the host.
  unsigned* device;
  int count;
  int rounds;

  std::size_t bytes() const { return count * sizeof(unsigned); }

  void upload(cudaStream_t stream) const {
    WB_CUDA(cudaMemcpyAsync(device, input, bytes(), cudaMemcpyHostToDevice, stream));
  }
  void compute(cudaStream_t stream) const {
    scramble_all<<<wb::blocks_for(count, block_size), block_size, 0, stream>>>(device, count,
                                                                               rounds);
  }
  void download(cudaStream_t stream) const {
    WB_CUDA(cudaMemcpyAsync(output, device, bytes(), cudaMemcpyDeviceToHost, stream));
  }
};

// %%
// ## A pipeline
//
// We cut the job into chunks, and give them to four streams in turn. A chunk's three stages share a
// stream, which keeps them in order. While one chunk is computed, the next can be uploaded and the
// previous one downloaded. Such an arrangement is a **pipeline**.

using Streams = std::array<cudaStream_t, 4>;

/// Part `chunk` of a job that is cut into `chunks` nearly equal parts.
Job part_of(const Job& job, int chunk, int chunks) {
  const auto first = static_cast<int>(1LL * job.count * chunk / chunks);
  const auto end = static_cast<int>(1LL * job.count * (chunk + 1) / chunks);
  return {job.input + first, job.output + first, job.device + first, end - first, job.rounds};
}

void run_pipeline(const Job& job, int chunks, const Streams& streams) {
  for (int chunk = 0; chunk < chunks; ++chunk) {
    const Job part = part_of(job, chunk, chunks);
    cudaStream_t stream = streams[chunk % streams.size()];
    part.upload(stream);
    part.compute(stream);
    part.download(stream);
  }
  for (cudaStream_t stream : streams) WB_CUDA(cudaStreamSynchronize(stream));
}

// %% fold: Timing and checking the pipeline, and recording its progress with events
wb::Measurement time_pipeline(const std::string& name, const Job& job, int chunks,
                              const Streams& streams) {
  std::fill_n(job.output, job.count, 0U);
  const wb::Measurement time = wb::wall_time_ms([&] { run_pipeline(job, chunks, streams); });
  std::vector<unsigned> actual;
  std::vector<unsigned> expected;
  for (int i = job.count - 1; i >= 0; i -= 1 + job.count / 4'000) {
    actual.push_back(job.output[i]);
    expected.push_back(scramble(job.input[i], job.rounds));
  }
  wb::check_equal("the " + name + " pipeline matches the host", actual, expected);
  wb::value(name + "_ms", time, "ms");
  return time;
}

void sweep_chunks(const Job& job, const Streams& streams) {
  const wb::Measurement stages[] = {wb::wall_time_ms([&] { job.upload(streams[0]); }),
                                    wb::wall_time_ms([&] { job.compute(streams[0]); }),
                                    wb::wall_time_ms([&] { job.download(streams[0]); })};
  wb::value("upload_ms", stages[0], "ms");
  wb::value("compute_ms", stages[1], "ms");
  wb::value("download_ms", stages[2], "ms");
  const wb::Measurement slowest = std::max({stages[0], stages[1], stages[2]},
                                           [](auto& a, auto& b) { return a.value < b.value; });
  wb::value("slowest_stage_ms", slowest, "ms");
  wb::Chart chart{.name = "chunk_times",
                  .draw = wb::Draw::lines,
                  .x_label = "Chunks",
                  .y_label = "Time for the whole job (ms)",
                  .log_x = true,
                  .alt = "The pipeline's time against the number of chunks."};
  chart.level("The three stages in turn", stages[0] + stages[1] + stages[2]);
  chart.level("The slowest stage alone", slowest);
  const int most = wb::size({.full = 1024, .sanitized = 16, .simulated = 16});
  for (int chunks = 1; chunks <= most; chunks *= 2) {
    chart.add(chunks, time_pipeline("chunks_" + std::to_string(chunks), job, chunks, streams));
  }
  wb::show(chart);
}

void draw_progress(const Job& job, const Streams& streams) {
  constexpr int chunks = 8;
  std::array<std::array<cudaEvent_t, 3>, chunks> finished{};
  cudaEvent_t start = nullptr;
  WB_CUDA(cudaEventCreate(&start));
  for (auto& events : finished) {
    for (cudaEvent_t& event : events) WB_CUDA(cudaEventCreate(&event));
  }
  WB_CUDA(cudaEventRecord(start));
  for (int chunk = 0; chunk < chunks; ++chunk) {
    const Job part = part_of(job, chunk, chunks);
    cudaStream_t stream = streams[chunk % streams.size()];
    part.upload(stream);
    WB_CUDA(cudaEventRecord(finished[chunk][0], stream));
    part.compute(stream);
    WB_CUDA(cudaEventRecord(finished[chunk][1], stream));
    part.download(stream);
    WB_CUDA(cudaEventRecord(finished[chunk][2], stream));
  }
  wb::sync();
  wb::Chart chart{.name = "progress",
                  .draw = wb::Draw::lines,
                  .x_label = "Chunk",
                  .y_label = "Time since the start (ms)",
                  .alt = "When each of eight chunks was uploaded, computed and downloaded."};
  const char* const stage_names[] = {"Uploaded", "Computed", "Downloaded"};
  for (int stage = 0; stage < 3; ++stage) {
    for (int chunk = 0; chunk < chunks; ++chunk) {
      float milliseconds = 0;
      WB_CUDA(cudaEventElapsedTime(&milliseconds, start, finished[chunk][stage]));
      chart.add(stage_names[stage], chunk, wb::on_gpu(milliseconds));
      WB_CUDA(cudaEventDestroy(finished[chunk][stage]));
    }
  }
  WB_CUDA(cudaEventDestroy(start));
  wb::show(chart);
}

// %%
// The host's arrays must be *pinned* ({lesson}`3.4`), so that a copy engine can reach them without
// help from the CPU. For comparison, we also run the pipeline on ordinary vectors.

int main() {
  const int count = wb::size({.full = 20'000'003, .sanitized = 10'007, .simulated = 10'007});
  const int rounds = wb::size({.full = 512, .sanitized = 4, .simulated = 4});
  const std::vector<int> numbers = wb::random_ints(count, 1, 1'000'000'000);
  const wb::DeviceBuffer<unsigned> device(count);
  unsigned* input = nullptr;
  unsigned* output = nullptr;
  WB_CUDA(cudaMallocHost(&input, device.bytes()));
  WB_CUDA(cudaMallocHost(&output, device.bytes()));
  std::copy(numbers.begin(), numbers.end(), input);
  Streams streams{};
  for (cudaStream_t& stream : streams) WB_CUDA(cudaStreamCreate(&stream));

  const Job job{input, output, device.data(), count, rounds};
  sweep_chunks(job, streams);
  draw_progress(job, streams);
  std::vector<unsigned> pageable_input(input, input + count);
  std::vector<unsigned> pageable_output(count);
  const Job pageable{pageable_input.data(), pageable_output.data(), device.data(), count, rounds};
  time_pipeline("pageable", pageable, 16, streams);

  for (cudaStream_t stream : streams) WB_CUDA(cudaStreamDestroy(stream));
  WB_CUDA(cudaFreeHost(input));
  WB_CUDA(cudaFreeHost(output));
}

// %%
// ## How much overlap saves
//
// By themselves, the upload takes {value}`upload_ms`, the kernel {value}`compute_ms` and the
// download {value}`download_ms`.
//
// ::::{predict} What is the shortest time that any number of chunks could give?
// :::{output} chunk_times
// :::
// :::{claim} chunks_1_ms >= 1.3 * chunks_16_ms and chunks_16_ms >= 0.9 * slowest_stage_ms
// That of the slowest stage, {value}`slowest_stage_ms`, since all the data must still pass through
// it. One chunk takes {value}`chunks_1_ms`, and sixteen take {value}`chunks_16_ms`.
// :::
// ::::
//
// No stage has become faster: they only run at the same time. The overlap is never complete, for
// two reasons. Nothing can overlap the first chunk's upload or the last chunk's download. Also,
// copies in opposite directions can slow each other. Smaller chunks shorten that first upload and
// last download. But every call has a fixed cost, so with very many chunks the time rises again.
//
// An **event** is a marker in a stream, which notes the time when the stream reaches it. We run
// eight chunks, and put an event after each stage of each chunk. A horizontal line across the chart
// below is one moment. Try one halfway up: early chunks have already been downloaded while late
// ones still wait to be uploaded.
//
// :::{output} progress
// :::
//
// ## Three common mistakes
//
// :::{claim} pageable_ms >= 1.3 * chunks_16_ms
// **Pageable memory.** The same sixteen chunks take {value}`pageable_ms` from ordinary vectors.
// :::
//
// The calls still work, but the driver first copies the data through a pinned buffer of its own,
// and the host waits until each download has finished. The next chunk is not even queued until
// then.
//
// **The default stream.** Work in it waits for all streams made by `cudaStreamCreate`, and they
// wait for it. One launch without its stream argument makes the pipeline serial again.
//
// **A missing wait.** This mistake gives wrong results. The host must not read `output`, or change
// `input`, until the stream has finished with it. If one stream needs another's result, record an
// event in the first and call `cudaStreamWaitEvent` in the second.
//
// ## Try it
//
// 1. (Needs a GPU.) Make `rounds` ten times larger. Predict the gain from overlap before you run
//    it.
// 2. (Needs a GPU.) Leave the stream out of the launch, and look at the chart of progress.
// 3. In `run_pipeline`, download each chunk in the *next* stream. What does the simulator report?
//    Repair it with an event.
