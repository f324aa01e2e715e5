// %%
// # GPT-2 made fast
// The model of lesson {lesson}`20.6` loses much of its time at the start and the end of its many
// short kernels. How close can we get to the time that it takes to read the weights? We take three
// steps: fewer kernels, cheaper launches, and kernels that overlap. As before, the weights are
// seeded FP32 numbers of the true sizes, and we time tokens 128 to 255.

// %% fold: Includes
#include <memory>

#include "gpt2_plain.cuh"
#include "gpt2_published.cuh"
#include "gpt2_test.cuh"

// %% fold: Two instructions that do nothing until step 3
/// Allows the next kernel to start, once every block of this kernel has made this call or ended.
__device__ void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" : : : "memory");
#endif
}

/// Waits until the previous kernel has ended, and all its writes are visible.
__device__ void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" : : : "memory");
#endif
}

// %%
// ## Step 1: fuse the small kernels into the products
// We use fusion ({lesson}`19.5`). GELU, the residual addition and the copy to the KV cache each
// work on single outputs of a product, so the lane that holds an output can do them.
//
// :::{diagram} fused-layer
// A layer's eleven kernels become five. We stop there because each of the five needs results from
// many blocks of the one before it.
// :::
//
// Layer norm is different, because it needs the whole vector. But every warp of a product loads the
// whole vector anyway, so each warp can find the mean $\mu$ and the standard deviation $\sigma$ for
// itself. Repeating that arithmetic costs less than a launch. With the norm's gain $g$ and shift
// $s$, a row of weights $w$ gives
//
// $$
// \sum_i w_i \left(\frac{x_i - \mu}{\sigma} g_i + s_i\right)
// = \frac{1}{\sigma} \sum_i (w_i g_i)(x_i - \mu) + \sum_i w_i s_i.
// $$
//
// The products $w_i g_i$ and the last sum do not depend on $x$, so we compute them first. A warp
// keeps its 768 weights in registers, as a `Slice` of six `float4` in each lane. The rows of
// `contract` are four times as long, so four warps share each of them.

// %% fold: Loading and multiplying slices
/// One lane's part of a vector of the model's width.
template <class Shape>
struct Slice {
  static_assert(Shape::width % 128 == 0, "every lane must hold whole float4s");
  static constexpr int size = Shape::width / 128;
  float4 at[size];  ///< Element k is float4 number 32 * k + lane of the vector.
};

/// Loads this lane's part of a vector.
template <class Shape>
__device__ Slice<Shape> load_slice(const float* vector) {
  Slice<Shape> slice;
#pragma unroll
  for (int k = 0; k < slice.size; ++k) slice.at[k] = as_float4(vector)[32 * k + threadIdx.x % 32];
  return slice;
}

/// The same for weights. `__ldcs` tells the caches that they will not be needed again soon.
template <class Shape>
__device__ Slice<Shape> load_weights(const float* row) {
  Slice<Shape> slice;
#pragma unroll
  for (int k = 0; k < slice.size; ++k) {
    slice.at[k] = __ldcs(as_float4(row) + 32 * k + threadIdx.x % 32);
  }
  return slice;
}

/// Gives every lane the dot product of two whole vectors.
template <class Shape>
__device__ float warp_dot(const Slice<Shape>& a, const Slice<Shape>& b) {
  float sum = 0;
#pragma unroll
  for (int k = 0; k < a.size; ++k) sum += dot(a.at[k], b.at[k]);
  return lane_sum(sum);
}

/// Makes the compiler compute the slice before this point. It might otherwise delay that work until
/// the slice is used. The empty instruction claims to read and change each number.
template <class Shape>
__device__ void compute_now(Slice<Shape>& slice) {
#pragma unroll
  for (float4& four : slice.at) {
    asm volatile("" : "+f"(four.x), "+f"(four.y), "+f"(four.z), "+f"(four.w));
  }
}

// %%
/// Multiplies the weights by the norm's gain, and returns what the norm's shift adds to the output.
template <class Shape>
__device__ float absorb_norm(Slice<Shape>& weights, Norm norm) {
  const Slice<Shape> gain = load_slice<Shape>(norm.gain);
  const float from_shift = warp_dot(weights, load_slice<Shape>(norm.shift));
#pragma unroll
  for (int k = 0; k < weights.size; ++k) weights.at[k] = weights.at[k] * gain.at[k];
  return from_shift;
}

/// Subtracts the mean of the whole vector from each element.
template <class Shape>
__device__ void subtract_mean(Slice<Shape>& x) {
  float sum = 0;
#pragma unroll
  for (const float4& four : x.at) sum += four.x + four.y + four.z + four.w;
  const float mean = lane_sum(sum) / Shape::width;
#pragma unroll
  for (float4& four : x.at) four = four + four_of(-mean);
}

/// What a product does with its outputs. All but `add` also begin with a layer norm.
enum class Ending { store, gelu, add, append };

constexpr int block_warps = product_threads / 32;

/// A product together with its neighbours. `RowWarps` warps share a row: one, or the whole block.
/// Only `Ending::append` uses `cache` and `position`.
template <class Shape, Ending End, int RowWarps = 1>
__global__ void __launch_bounds__(product_threads)
    fused_product(Norm norm, Linear linear, const float* in, float* out, float* cache,
                  const int* position) {
  let_next_kernel_start();
  constexpr int width = Shape::width;
  constexpr bool normalises = End != Ending::add;
  const int warp = blockIdx.x * block_warps + threadIdx.x / 32;
  const int row = warp / RowWarps;
  if (RowWarps == 1 && row >= linear.rows) return;

  // This half needs nothing from the previous kernel.
  Slice<Shape> weights = load_weights<Shape>(linear.weights + warp * width);
  float offset = linear.bias != nullptr ? linear.bias[row] : 0;
  const int cache_row = End == Ending::append ? *position : 0;
  if constexpr (normalises) offset += absorb_norm(weights, norm);
  compute_now(weights);

  wait_for_previous_kernel();
  Slice<Shape> x = load_slice<Shape>(in + warp % RowWarps * width);
  const bool writes = threadIdx.x % (32 * RowWarps) == 0;
  if (End == Ending::add && writes) offset += out[row];
  if constexpr (normalises) subtract_mean(x);
  float sum = warp_dot(weights, x);
  if constexpr (normalises) sum *= rsqrtf(warp_dot(x, x) / width + norm_epsilon);
  if constexpr (RowWarps > 1) {
    __shared__ float warp_sums[block_warps];
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = sum;
    __syncthreads();
    for (int other = 1; writes && other < RowWarps; ++other) sum += warp_sums[other];
  }
  if (!writes) return;

  const float result = End == Ending::gelu ? gelu(sum + offset) : sum + offset;
  if (End == Ending::append && row >= width) {
    cache[cache_row * 2 * width + row - width] = result;
  } else {
    out[row] = result;
  }
}

// %%
// The kernel that chooses a token now also makes its embedding. Attention is as before, except that
// it first prefetches its keys and values into the L2 cache ({lesson}`9.5d`).

// %% fold: Attention and the choice
/// Prefetches this head's keys and values for the earlier tokens, then computes its attention.
template <class Shape>
__global__ void __launch_bounds__(attention_threads)
    prefetch_and_attend(const float* query, const float* cache, const int* position, float* out) {
  let_next_kernel_start();
  static_assert(head_size<Shape> == 64, "a key and a value must fill two cache lines each");
  const int earlier_tokens = *position;
  const float* const head = cache + blockIdx.x * head_size<Shape>;
  for (int line = threadIdx.x; line < 4 * earlier_tokens; line += attention_threads) {
    const float* const address = head + line / 2 * Shape::width + line % 2 * 32;
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
  }
  wait_for_previous_kernel();
  attend_in_block<Shape, attention_threads>(query, cache, earlier_tokens + 1, out);
}

/// Chooses the next token, moves to its position, and puts its embedding into x.
template <class Shape>
__global__ void __launch_bounds__(choice_threads)
    choose_and_embed(const float* logits, const float* token_table, const float* position_table,
                     int* tokens, int* position, float* x) {
  let_next_kernel_start();
  constexpr int width = Shape::width;
  const int next = *position + 1;
  const int given = tokens[next];
  wait_for_previous_kernel();
  // The barrier in this call also keeps thread 0 from overwriting what the others read above.
  const int best = best_token<Shape>(logits);
  const int token = given == not_chosen ? best : given;
  const int i = threadIdx.x;
  if (i < width && next < Shape::context) {
    x[i] = token_table[token * width + i] + position_table[next * width + i];
  }
  if (i == 0) {
    tokens[next] = token;
    *position = next;
  }
}

// %% fold: The launches of one token
/// Launches the five kernels of each layer and the two at the end, each by a call of `launch`.
template <class Shape, class Launch>
void fused_token(const Model<Shape>& model, Launch launch) {
  int* const position = model.position.data();
  float* const x = model.x.data();
  float* const query = model.qkv.data();
  float* const attended = model.attended.data();
  float* const hidden = model.hidden.data();
  float* const logits = model.logits.data();
  const auto product = [&](Kind kind, auto kernel, Norm norm, Linear linear, const float* in,
                           float* out, float* cache) {
    const int warps = linear.rows * (linear.columns / Shape::width);
    launch(kind, kernel, wb::blocks_for(warps, block_warps), product_threads, norm, linear, in, out,
           cache, position);
  };
  for (const Layer& layer : model.layers) {
    product(Kind::qkv, fused_product<Shape, Ending::append>, layer.attention_norm, layer.qkv, x,
            query, layer.cache);
    launch(Kind::attention, prefetch_and_attend<Shape>, Shape::heads, attention_threads, query,
           layer.cache, position, attended);
    product(Kind::project, fused_product<Shape, Ending::add>, {}, layer.project, attended, x,
            nullptr);
    product(Kind::expand, fused_product<Shape, Ending::gelu>, layer.mlp_norm, layer.expand, x,
            hidden, nullptr);
    product(Kind::contract, fused_product<Shape, Ending::add, block_warps>, {}, layer.contract,
            hidden, x, nullptr);
  }
  product(Kind::logits, fused_product<Shape, Ending::store>, model.final_norm, model.output, x,
          logits, nullptr);
  launch(Kind::choose, choose_and_embed<Shape>, 1, choice_threads, logits, model.token_table,
         model.position_table, model.tokens.data(), position, x);
}

// %%
// A token now has 62 launches instead of 136. In the simulator's tiny model, a token's stores to
// global memory fall from {value}`plain_stores` to {value}`fused_stores`.
//
// :::{claim} fusion_gain > 1.3
// :capability: == 9.0
// Fusion makes a token {value}`fusion_gain` times as fast.
// :::
//
// ## Step 2: one graph for each token
// Every token has the same launches with the same arguments, because the position is in device
// memory. So we capture them once in a CUDA graph ({lesson}`19.6`), and launch that for each token.

/// Captures the launches of `work(stream)`, and returns a step that launches them as one graph.
template <class Work>
Step as_graph(Work work) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  WB_CUDA(cudaStreamCreate(&stream));
  WB_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work(stream);
  WB_CUDA(cudaStreamEndCapture(stream, &graph));
  WB_CUDA(cudaGraphInstantiate(&executable, graph, 0));
  WB_CUDA(cudaGraphDestroy(graph));
  WB_CUDA(cudaStreamDestroy(stream));
  // The graph is destroyed together with the last copy of the step.
  const std::shared_ptr<CUgraphExec_st> owner(executable, cudaGraphExecDestroy);
  return [owner] { WB_CUDA(cudaGraphLaunch(owner.get(), nullptr)); };
}

// %%
// :::{claim} graph_gain > 1.02
// :capability: == 9.0
// The graph makes a token another {value}`graph_gain` times as fast.
// :::
//
// ## Step 3: load the weights before the input is ready
// Even in a graph, a kernel starts only when the previous one has ended. But only its *input*
// depends on that kernel. Its weights, which are nearly all of its bytes, could be loaded earlier.
//
// From compute capability 9.0 on, **programmatic dependent launch** allows this. One instruction,
// in `let_next_kernel_start`, lets the next kernel start early. Another, in
// `wait_for_previous_kernel`, waits until the previous kernel has ended. Look at `fused_product`
// again: it loads its weights between the two.
//
// :::{diagram} dependent-launch
// Three kernels, not to scale. Each still computes only after the one before it has ended, but by
// then its weights are in registers. More than two kernels can be running at once.
// :::
//
// Before its wait, a kernel may be running beside *any* earlier kernel of the token. So we follow
// three rules.
//
// 1. **Before the wait, write nothing.** An earlier kernel may still be reading the same array.
// 2. **Before the wait, read only what no earlier kernel of this token writes.** The weights are
//    safe. So is the position, because only the token's last kernel changes it. That is why a
//    token's first kernel must never start early.
// 3. **Every kernel must wait.** A kernel waits only for the one before it. That is enough only
//    because that one has waited too.
//
// The simulator runs kernels one after another, so it cannot find a mistake against these rules.
// Each launch asks to start early with an **attribute**, which needs `cudaLaunchKernelEx`.

/// Launches the kernels of one token.
struct Launcher {
  cudaStream_t stream = nullptr;  ///< Where they go.
  bool overlap = false;           ///< Whether they may start early.
  Kind left_out = Kind::none;     ///< The kind to skip, for a measurement.
  int launched = 0;               ///< The kernels so far.

  /// Does what `kernel<<<blocks, threads, 0, stream>>>(arguments...)` does, with the attribute.
  template <class Kernel, class... Arguments>
  void operator()(Kind kind, Kernel kernel, int blocks, int threads, Arguments... arguments) {
    if (kind == left_out) return;
    cudaLaunchAttribute start_early{};
    start_early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    start_early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t configuration{};
    configuration.gridDim = dim3(blocks);
    configuration.blockDim = dim3(threads);
    configuration.stream = stream;
    configuration.attrs = &start_early;
    configuration.numAttrs = overlap && launched > 0 ? 1 : 0;
    WB_CUDA(cudaLaunchKernelEx(&configuration, kernel, arguments...));
    ++launched;
  }
};

/// Whether the kernels were compiled with their waits, and so for a GPU that has them. A graph can
/// hold such launches from CUDA 12.3 on.
bool can_overlap() {
  cudaFuncAttributes kernel{};
  WB_CUDA(cudaFuncGetAttributes(&kernel, choose_and_embed<Gpt2>));
  return kernel.ptxVersion >= 90 && CUDART_VERSION >= 12030;
}

/// The last step of the ladder. On an older GPU it is the same as step 2.
template <class Shape>
Step fastest_step(const Model<Shape>& model, Kind left_out = Kind::none) {
  const bool overlap = can_overlap();
  return as_graph([&](cudaStream_t stream) {
    fused_token(model, Launcher{stream, overlap, left_out});
  });
}

// %% fold: Checking and timing the ladder
/// One step of the ladder.
struct Method {
  std::string name;  ///< Its label in the chart.
  Step step;         ///< Launches one token.
};

/// The four methods, from the slowest.
template <class Shape>
std::vector<Method> ladder(const Model<Shape>& model) {
  return {{"separate kernels", [&] { plain_token(model); }},
          {"fused", [&] { fused_token(model, Launcher{}); }},
          {"graph", as_graph([&](cudaStream_t stream) { fused_token(model, Launcher{stream}); })},
          {"dependent launch", fastest_step(model)}};
}

/// Checks the methods on the tiny model, and counts the stores of the first two.
void check_tiny_model() {
  Model<Tiny> model;
  model.seed_weights();
  const std::vector<Method> methods = ladder(model);
  const int steps = wb::size({.full = 20, .sanitized = few_tokens, .simulated = 2});
  const auto check = [&](const Method& method) {
    check_against_host("tiny, " + method.name + ",", model, method.step, steps);
  };
  wb::value("plain_stores", wb::count([&] { check(methods[0]); }).global_stores / steps);
  wb::value("fused_stores", wb::count([&] { check(methods[1]); }).global_stores / steps);
  if (can_overlap()) check(methods[2]);  // Otherwise it is the same as the last.
  check(methods[3]);
}

/// Times each method, checks its last logits against the first method's, and returns the times.
template <class Shape>
std::vector<wb::Measurement> time_ladder(Model<Shape>& model, const wb::Measurement& reading) {
  wb::Chart chart{.name = "ladder",
                  .x_label = "Method",
                  .y_label = "Time for one token (microseconds)",
                  .alt = "The time for a token at each step, beside the time to read the weights."};
  std::vector<wb::Measurement> times;
  std::vector<float> expected;
  for (const Method& method : ladder(model)) {
    times.push_back(time_second_window(model, method.step));
    chart.add(method.name, times.back());
    if (!timing_tokens()) continue;
    if (expected.empty()) {
      expected = model.logits.to_host();
    } else {
      wb::check_close(method.name + " agrees with the separate kernels after the timed tokens",
                      model.logits.to_host(), expected, logit_tolerance);
    }
  }
  chart.add("reading the weights", reading);
  wb::show(chart);
  return times;
}

/// Goes on from the second window to the end of the context. Returns the last window's time.
template <class Shape>
wb::Measurement time_positions(Model<Shape>& model, const wb::Measurement& reading,
                               const wb::Measurement& second_window) {
  constexpr int count = window<Shape>;
  wb::Chart chart{.name = "positions",
                  .draw = wb::Draw::lines,
                  .x_label = "Position in the text",
                  .y_label = "Speed, as a fraction of the target's",
                  .alt = "The last step's speed against the position, from 128 to 1,023."};
  const Step step = fastest_step(model);
  wb::Measurement time = second_window;
  chart.add(count + count / 2, reading / time);
  for (int i = 2; i < 8; ++i) {
    time = time_tokens(model, step, i * count, count, i == 7 ? 3 : 1);
    chart.add(i * count + count / 2, reading / time);
  }
  wb::show(chart);
  if (timing_tokens()) {
    const std::vector<float> logits = model.logits.to_host();
    model.go_to(8 * count - 1);
    plain_token(model);
    wb::check_close("the last position agrees with the separate kernels", logits,
                    model.logits.to_host(), logit_tolerance);
  }
  return time;
}

/// Makes all the measurements, with seeded weights.
template <class Shape>
void measure() {
  Model<Shape> model;
  model.seed_weights();
  if (timing_tokens()) check_against_host("the last step", model, fastest_step(model), few_tokens);
  const wb::Measurement reading = time_reading_weights(model);
  const std::vector<wb::Measurement> times = time_ladder(model, reading);
  const wb::Measurement& top = times.back();
  const wb::Measurement late = time_positions(model, reading, top);
  const auto shares = show_breakdown(
      model,
      {Kind::qkv, Kind::attention, Kind::project, Kind::expand, Kind::contract, Kind::logits,
       Kind::choose},
      [&](Kind kind) { return fastest_step(model, kind); }, reading);

  wb::value("fusion_gain", times[0] / times[1]);
  wb::value("graph_gain", times[1] / times[2]);
  wb::value("overlap_gain", times[2] / top);
  wb::value("total_gain", times[0] / top);
  wb::value("top_time", top, "µs");
  wb::value("top_rate", 1e6 / top, "tokens/s");
  wb::value("baseline_time", reading, "µs");
  wb::value("baseline_rate", 1e6 / reading, "reads/s");
  wb::value("top_ratio", reading / top);
  wb::value("late_ratio", reading / late);
  wb::value("attention_share", shares.at(Kind::attention), "%");
  wb::value("count", Model<Gpt2>::weight_count);
}

int main(int argc, char** argv) {
  if (argc > 1) {
    continue_prompt({argv + 1, argv + argc},
                    [](const Model<Gpt2>& model) { return fastest_step(model); });
    return 0;
  }
  check_tiny_model();
  if (wb::this_run() == wb::Run::full) {
    measure<Gpt2>();
  } else {
    measure<Tiny>();
  }
}

// %%
// :::{claim} overlap_gain > 1.1
// :capability: == 9.0
// Dependent launch makes a token another {value}`overlap_gain` times as fast.
// :::
//
// ## The result
// :::{output} ladder
// On a GPU below capability 9.0, or before CUDA 12.3, dependent launch is the same as the graph.
// :::
//
// The three steps together make the model {value}`total_gain` times as fast. A token takes
// {value}`top_time`, which makes {value}`top_rate`. Reading all {value}`count` weights once takes
// {value}`baseline_time`.
//
// :::{claim} top_ratio >= 0.35
// :capability: == 9.0
// The model runs at {value}`top_ratio` of the speed of reading its weights. That is above [our
// floor for H100-class GPUs](../ladders.md), which is 0.35.
// :::
//
// :::{claim} top_ratio >= 0.6
// :capability: == 9.0
// :acknowledged: h200
// It also meets our goal of 0.6.
// :::
//
// An H200 writes a token sooner than an H100, and yet has the lower ratio. Its faster memory
// shortens the reading, but the 62 kernels still wait for each other. Weights with fewer bits than
// FP32 would also make a token faster and the ratio lower.
//
// :::{output} breakdown
// The time that a token saves when one kind of kernel is left out. Kernels now overlap, so the bars
// need not add up to the whole, and a kernel whose loads are hidden can cost less than its reading.
// :::
//
// Attention has no weights, so the target allows it no time at all. Here it costs
// {value}`attention_share` of a token's time.
//
// ::::{predict} Token 1,000 reads the same weights as token 200. Is our ratio the same there?
// :::{output} positions
// Each point is the mean of 128 tokens.
// :::
//
// :::{claim} late_ratio < top_ratio
// No. For the last 128 tokens, the ratio is {value}`late_ratio`.
// :::
//
// Full KV caches add about 15% to the bytes that a token reads. Also, our attention reads them with
// only 12 blocks, one for each head, and 12 SMs cannot use all the bandwidth of a large GPU. Long
// texts are where this program loses.
// ::::
//
// This lesson runs the published weights too, with the same arguments as lesson {lesson}`20.6`:
//
// ```sh
// ./workbook run 20.7 -- /full/path/to/gpt2 "The best way to learn is" 20
// ```
//
// ## Try it
// 1. In `fused_product`, could the read of `out[row]` move before the wait? Find the kernel that
//    last wrote it, and apply rule 2. Make the change: why does the simulator still pass?
// 2. In `absorb_norm`, compute `from_shift` after the loop. Which part of the formula is now wrong?
//    Does the check notice?
// 3. (Needs a GPU of capability 9.0.) Move the wait in `fused_product` to just after
//    `let_next_kernel_start`. How much of the gain of step 3 is left?
// 4. (Needs a GPU.) Call `measure<Tiny>()` in place of `measure<Gpt2>()`. Why is the ratio so much
//    lower for a small model?
//
// The [closing project](project.md) suggests where to go from here.
