// %%
// # GPT-2, one token at a time
// We now have nearly every part of a language model. This lesson joins the parts into GPT-2, which
// OpenAI published in 2019. Today's models are far larger, but their design is much the same. How
// long does one token take, and where does the time go?

// %% fold: Includes
#include "gpt2_attention.cuh"
#include "gpt2_model.cuh"
#include "gpt2_published.cuh"
#include "gpt2_test.cuh"

// %%
// ## The model
// GPT-2 knows 50,257 tokens, its **vocabulary**. Each is a word or a piece of one, and has a
// number. The model takes the newest token of a text, and gives a score to every token that could
// come next. These scores are called **logits**.
//
// :::{diagram} gpt2
// One token's way through GPT-2. The blue boxes hold nearly all the weights, and show the sizes of
// their matrices. All twelve layers have this form, each with its own weights and KV cache.
// :::
//
// 1. The **embedding** turns the token into a vector `x`. It adds a row of one table, chosen by the
//    token, to a row of another, chosen by the position.
// 2. Each layer has two halves. In the first, attention ({lesson}`20.5`) brings in information from
//    earlier tokens. The second is a **multilayer perceptron (MLP)**: two matrix products, with
//    GELU ({lesson}`19.5`) between them.
// 3. Each half starts with a layer norm ({lesson}`19.4`). It ends by *adding* its result to `x`,
//    which is called a **residual connection**.
// 4. A last product makes the logits. Its matrix is the embedding's table of tokens again.
//
// ## The kernels
// With only one token, every product is of a matrix and a vector. The field calls that **GEMV**.
// Each weight is loaded for a single multiply-add, so the kernel is limited by memory
// ({lesson}`5.1`). We give each row a warp, which reads it with coalesced `float4` loads. A
// `Linear` holds a matrix's sizes, and pointers to its weights and its bias.

constexpr int product_threads = 128;

/// Computes out = weights * in + bias, with one warp for each row. The number of columns must be a
/// multiple of 4.
__global__ void multiply(Linear linear, const float* in, float* out) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const int lane = threadIdx.x % 32;
  if (row >= linear.rows) return;
  const float4* const weights = as_float4(linear.weights + row * linear.columns);
  float sum = 0;
#pragma unroll 6
  for (int i = lane; i < linear.columns / 4; i += 32) sum += dot(weights[i], as_float4(in)[i]);
  sum = lane_sum(sum);
  if (lane == 0) out[row] = sum + (linear.bias != nullptr ? linear.bias[row] : 0);
}

// %% fold: Recording a replay with two rows
void replay_small_product() {
  const wb::DeviceBuffer<float> weights(std::vector<float>{1, 0, 2, 1, 3, 1, 0, 2, 1, 1, 0,
                                                           4, 2, 0, 1, 1, 2, 2, 0, 1, 0, 3,
                                                           1, 1, 5, 0, 1, 2, 0, 1, 3, 0});
  const wb::DeviceBuffer<float> in(
      std::vector<float>{1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1});
  const wb::DeviceBuffer<float> bias(std::vector<float>{100, 200});
  const wb::DeviceBuffer<float> out(2);
  wb::show(wb::Replay{.name = "small_product"}, [&] {
    multiply<<<1, 64>>>({weights.data(), bias.data(), 2, 16}, in.data(), out.data());
  });
  wb::check_equal("the replayed product", out.to_host(), std::vector<float>{143, 253});
}

// %%
// :::{replay} small_product
// Two rows of sixteen weights, so four lanes of each warp have work. Both warps read all of `in`,
// but each weight is read just once.
// :::
//
// The other kernels work on one short vector, with a thread for each element. Most need only one
// block.

/// Sets x to the current token's vector plus its position's vector.
__global__ void embed(const float* token_table, const float* position_table, const int* tokens,
                      const int* position, float* x) {
  const int width = blockDim.x;
  const int i = threadIdx.x;
  x[i] = token_table[tokens[*position] * width + i] + position_table[*position * width + i];
}

/// Copies the key and the value, which follow the query in `qkv`, to their row of the cache.
__global__ void append(const float* qkv, const int* position, float* cache) {
  const int width = blockDim.x;
  float* const row = cache + *position * 2 * width;
  row[threadIdx.x] = qkv[width + threadIdx.x];
  row[width + threadIdx.x] = qkv[2 * width + threadIdx.x];
}

/// The residual connection.
__global__ void add(const float* change, float* x) {
  x[threadIdx.x] += change[threadIdx.x];
}

/// GELU, in the form with which GPT-2 was trained.
__device__ inline float gelu(float x) {
  return 0.5f * x * (1 + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
}

/// Applies GELU in place, with one thread for each element.
__global__ void apply_gelu(float* hidden) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  hidden[i] = gelu(hidden[i]);
}

// %% fold: The layer norm
/// Gives every thread the sum of `value` over the block, which must consist of whole warps.
__device__ inline float block_sum(float value) {
  __shared__ float warp_sums[32];
  const unsigned lane = threadIdx.x % 32;
  value = lane_sum(value);
  if (lane == 0) warp_sums[threadIdx.x / 32] = value;
  __syncthreads();
  value = lane_sum(lane < blockDim.x / 32 ? warp_sums[lane] : 0);
  __syncthreads();  // The next call overwrites the array.
  return value;
}

/// The layer norm of one vector, with one thread for each element.
__global__ void layer_norm(Norm norm, const float* x, float* out) {
  const int i = threadIdx.x;
  const float centred = x[i] - block_sum(x[i]) / blockDim.x;
  const float variance = block_sum(centred * centred) / blockDim.x;
  out[i] = centred * rsqrtf(variance + norm_epsilon) * norm.gain[i] + norm.shift[i];
}

// %%
// Finally we take the token with the largest logit. That is called **greedy decoding**. Finding the
// *index* of the largest element, the **argmax**, is a reduction ({lesson}`6.1b`) that carries an
// index along with each value.
//
// The text that the user gives is the **prompt**. Its tokens go through the model one by one too,
// to fill the KV caches, but the model's choices for them are ignored.

// %% fold: The argmax
constexpr int choice_threads = 1024;

/// A token and its logit.
struct Candidate {
  float logit;  ///< Larger is better.
  int token;    ///< Between equal logits, the smaller token wins.
};

/// Gives every lane the best candidate of its warp.
__device__ inline Candidate warp_best(Candidate best) {
  for (int stride = 16; stride > 0; stride /= 2) {
    const Candidate other{__shfl_xor_sync(0xffffffff, best.logit, stride),
                          __shfl_xor_sync(0xffffffff, best.token, stride)};
    const bool wins_tie = other.logit == best.logit && other.token < best.token;
    if (other.logit > best.logit || wins_tie) best = other;
  }
  return best;
}

/// Gives every thread the token with the largest logit. It contains a barrier.
template <class Shape>
__device__ int best_token(const float* logits) {
  __shared__ Candidate warp_bests[choice_threads / 32];
  Candidate best{-INFINITY, 0};
#pragma unroll 16
  for (int token = threadIdx.x; token < Shape::vocabulary; token += choice_threads) {
    const float logit = logits[token];
    if (logit > best.logit) best = {logit, token};
  }
  best = warp_best(best);
  if (threadIdx.x % 32 == 0) warp_bests[threadIdx.x / 32] = best;
  __syncthreads();
  return warp_best(warp_bests[threadIdx.x % 32]).token;
}

// %%
/// Moves to the next position, and puts the best token there unless the prompt has given one.
template <class Shape>
__global__ void __launch_bounds__(choice_threads)
    choose(const float* logits, int* tokens, int* position) {
  const int best = best_token<Shape>(logits);
  if (threadIdx.x != 0) return;
  const int next = ++*position;
  if (tokens[next] == not_chosen) tokens[next] = best;
}

// %%
// ## One token
// This function follows the diagram. It launches 11 kernels for each layer, and 136 in all. The
// text and the position stay on the device, so the host can launch the next token's kernels without
// waiting for this one's result.

/// Launches the kernels that take one token through the model, except those of kind `left_out`.
template <class Shape>
void plain_token(const Model<Shape>& model, Kind left_out = Kind::none) {
  const auto launch = [&](Kind kind, auto kernel, int blocks, int threads, auto... arguments) {
    if (kind != left_out) kernel<<<blocks, threads>>>(arguments...);
  };
  const auto product = [&](Kind kind, Linear linear, const float* in, float* out) {
    const int blocks = wb::blocks_for(32 * linear.rows, product_threads);
    launch(kind, multiply, blocks, product_threads, linear, in, out);
  };
  constexpr int width = Shape::width;
  int* const tokens = model.tokens.data();
  int* const position = model.position.data();
  float* const x = model.x.data();
  float* const normed = model.normed.data();
  float* const qkv = model.qkv.data();
  float* const attended = model.attended.data();
  float* const hidden = model.hidden.data();
  float* const change = model.change.data();
  float* const logits = model.logits.data();

  launch(Kind::small, embed, 1, width, model.token_table, model.position_table, tokens, position,
         x);
  for (const Layer& layer : model.layers) {
    launch(Kind::norm, layer_norm, 1, width, layer.attention_norm, x, normed);
    product(Kind::qkv, layer.qkv, normed, qkv);
    launch(Kind::small, append, 1, width, qkv, position, layer.cache);
    launch(Kind::attention, attend<Shape>, Shape::heads, attention_threads, qkv, layer.cache,
           position, attended);
    product(Kind::project, layer.project, attended, change);
    launch(Kind::small, add, 1, width, change, x);

    launch(Kind::norm, layer_norm, 1, width, layer.mlp_norm, x, normed);
    product(Kind::expand, layer.expand, normed, hidden);
    launch(Kind::small, apply_gelu, 4, width, hidden);
    product(Kind::contract, layer.contract, hidden, change);
    launch(Kind::small, add, 1, width, change, x);
  }
  launch(Kind::norm, layer_norm, 1, width, model.final_norm, x, normed);
  product(Kind::logits, model.output, normed, logits);
  launch(Kind::choose, choose<Shape>, 1, choice_threads, logits, tokens, position);
}

// %%
// ## Is it right?
// The run on this page uses **seeded random weights** of GPT-2's true sizes, made on the device.
// They write nonsense, but need the same work as trained weights. The simulator runs only a tiny
// model of the same design: 128 wide, with two layers.
//
// A separate version on the host, in double precision and with no KV cache, checks all the logits
// of the first few tokens. The logits are near 1 in size. A float rounds by less than $10^{-7}$
// there, and such errors grow through some fifty long sums in a row, so we allow $10^{-4}$. The
// largest error in this run was {value}`largest_error`.

// %% fold: Checking and timing
/// Checks and times a model with seeded weights.
template <class Shape>
void measure() {
  Model<Shape> model;
  model.seed_weights();
  const Step step = [&] { plain_token(model); };
  wb::value("largest_error", check_against_host("the model", model, step, few_tokens));

  const wb::Measurement reading = time_reading_weights(model);
  const wb::Measurement token = time_second_window(model, step);
  wb::value("reading_time", reading, "µs");
  wb::value("token_time", token, "µs");
  wb::value("token_rate", 1e6 / token, "tokens/s");
  wb::value("ratio", reading / token);

  const auto step_without = [&](Kind kind) { return [&, kind] { plain_token(model, kind); }; };
  const auto shares =
      show_breakdown(model,
                     {Kind::qkv, Kind::attention, Kind::project, Kind::expand, Kind::contract,
                      Kind::logits, Kind::choose, Kind::norm, Kind::small},
                     step_without, reading);
  wb::value("small_share", shares.at(Kind::norm) + shares.at(Kind::small), "%");
}

int main(int argc, char** argv) {
  if (argc > 1) {
    continue_prompt({argv + 1, argv + argc},
                    [](const Model<Gpt2>& model) { return [&] { plain_token(model); }; });
    return 0;
  }
  replay_small_product();
  wb::value("weight_count", Model<Gpt2>::weight_count / 1e6, "million");
  wb::value("weight_size", 4.0 * Model<Gpt2>::weight_count / 1e6, "MB");
  if (wb::this_run() == wb::Run::full) {
    Model<Tiny> tiny;
    tiny.seed_weights();
    const Step step = [&] { plain_token(tiny); };
    check_against_host("the tiny model", tiny, step, 70);
    measure<Gpt2>();
  } else {
    measure<Tiny>();
  }
}

// %%
// ## Where the time goes
// GPT-2 has {value}`weight_count` weights, which take {value}`weight_size`. That is far more than
// the L2 cache holds, and every token needs nearly all of them. So our target is the time of a
// kernel that only reads the weights once: {value}`reading_time`.
//
// We keep the weights in FP32, as they were published. Most real systems use 16 bits or fewer.
// That shortens the reading but not the other costs, so it would make this target harder to reach.
//
// :::{claim} ratio < 0.4
// :capability: == 9.0
// For tokens 128 to 255, one token takes {value}`token_time`, which makes {value}`token_rate`. That
// is only {value}`ratio` of the target's speed.
// :::
//
// The kernels for layer norm, embed, append, GELU and add read less than 0.1% of the weights.
//
// ::::{predict} What share of a token's time do those small kernels take?
// :::{claim} small_share > 20
// :capability: == 9.0
// They take {value}`small_share` of the time.
// :::
//
// :::{output} breakdown
// To measure one kind of kernel, we leave it out and see how much shorter a token becomes. The
// second bar is the time to read its weights, or for attention its cache, at the target's speed.
// The first bar is only an estimate, so it can even be a little shorter than the second.
// :::
//
// The small kernels make up 74 of the 136 launches. However little a kernel does, it must be
// launched, wait for its first loads, and finish before the next can start. Meanwhile the memory is
// almost idle. The products inside the layers pay the same costs, since each reads only a few
// megabytes. Only the product for the logits is so large that these costs do not matter. Lesson
// {lesson}`20.7` reduces them.
// ::::
//
// ## The published weights
// Download `model.safetensors`, `vocab.json` and `merges.txt` from
// [openai-community/gpt2](https://huggingface.co/openai-community/gpt2) into a folder. Then give
// this lesson the folder's full path, a prompt, and the number of tokens to add:
//
// ```sh
// ./workbook run 20.6 -- /full/path/to/gpt2 "The best way to learn is" 20
// ```
//
// The program cuts the prompt into tokens by **byte-pair encoding**: it starts from single bytes,
// and joins neighbours by the rules in `merges.txt`. Our version treats every character beyond
// ASCII as a letter, so near curly quotes, for example, its tokens may differ from the original's.
//
// The checked simulator is too slow for this model. Without a GPU, run a copy of the lesson with
// the checks turned off, and expect several seconds for each token:
//
// ```sh
// cp chapters/20-language-models/20.6-gpt2.cu gpt2.cu
// options="--unchecked --time-limit 900 -I chapters -I chapters/20-language-models"
// ./workbook run gpt2.cu $options -- /full/path/to/gpt2 "The best way to learn is" 10
// ```
//
// ## Try it
// 1. In `embed`, leave out the position's vector. Does the check notice?
// 2. Give every layer the cache of layer 0, in both `append` and `attend`. The first token's logits
//    are still right. Why does the mistake appear only from the second token on?
// 3. Run the published model on a prompt of your own. Greedy decoding often starts to repeat
//    itself. Does yours?
// 4. (Needs a GPU.) Call `wb::sync()` at the end of `plain_token`, as a host that chose the token
//    itself would have to. How much slower is a token?
