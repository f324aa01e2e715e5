// %% needs: sm_90a
// # The fastest attention: overlapping softmax with the products
// On Hopper, the fastest matrix product uses the TMA, `wgmma` ({lesson}`18.6`) and specialised
// warps ({lesson}`18.7`). This last step gives attention the same three, as **FlashAttention-3**
// does (Shah and others, 2024). But the faster the products are, the more the softmax between them
// matters. How can the tensor cores stay busy during it?
//
// Each score needs 512 operations in the two products, and only one exponential.
//
// ::::{predict} How long do the exponentials take, compared with the products?
// Half as long. In one cycle, the tensor cores of an H100's SM can do 4,096 operations on BF16,
// which is enough for 8 scores. Exponentials run on the special function units ({lesson}`7.4`),
// which give only 16 results in a cycle. The maxima, sums and corrections need time too.
// ::::

// %% fold: Includes
#include "18-tensor-cores/wgmma.cuh"
#include "attention_cudnn.cuh"
#include "attention_rows.cuh"

// %%
// ## A producer and two consumers
// A block has three warpgroups. One is the producer, which only starts copies. The other two are
// consumers, with 64 queries each. A tile now has 128 keys. The blocks are persistent: there is one
// on each SM, and it takes one tile of queries after another.
//
// :::{diagram} attention-pipeline
// Each buffer has a `full` barrier, which the consumers wait for, and an `empty` barrier, which the
// producer waits for. Keys and values have separate rings, because the consumers finish with a
// tile of keys before they use its values.
// :::

constexpr int tile_rows = 128;
constexpr int consumers = 2;
constexpr int block_size = (1 + consumers) * warpgroup_size;
constexpr int box_elements = tile_rows * box_columns;

/// A ring of tiles in shared memory, with their barriers.
template <int stages>
struct alignas(1024) Buffers {
  bf16 tiles[stages][2][box_elements];  ///< Each is two boxes: 64 columns and 64 more.
  Mbarrier full[stages];                ///< A phase ends when the tile has arrived.
  Mbarrier empty[stages];               ///< A phase ends when both consumers have used the tile.

  /// Sets up the barriers.
  __device__ void init() {
    for (int stage = 0; stage < stages; ++stage) {
      full[stage].init(1);
      empty[stage].init(consumers);
    }
  }

  /// For the producer: waits until the next buffer is free, and starts copying a tile into it.
  __device__ void load(Ring<stages>& ring, const CUtensorMap& map, int head, int tile) {
    empty[ring.stage].wait(ring.parity ^ 1);  // In the first round, this passes at once.
    Mbarrier& arrived = full[ring.stage];
    arrived.arrive_expecting(sizeof tiles[0]);
    tma_load(tiles[ring.stage][0], map, {0, tile * tile_rows, head}, arrived);
    tma_load(tiles[ring.stage][1], map, {box_columns, tile * tile_rows, head}, arrived);
    ring.advance();
  }

  /// For a consumer: waits until the next tile has arrived, and returns it.
  __device__ const bf16* wait(const Ring<stages>& ring) {
    full[ring.stage].wait(ring.parity);
    return tiles[ring.stage][0];
  }

  /// For a consumer: hands the buffer back. One thread arrives for the whole warpgroup.
  __device__ void release(Ring<stages>& ring) {
    if (threadIdx.x % warpgroup_size == 0) empty[ring.stage].arrive();
    ring.advance();
  }
};

// %% fold: The block's shared memory, and each thread's place in the rings
/// A block's shared memory.
struct Shared {
  Buffers<1> queries;                  ///< One tile serves all the steps.
  Buffers<2> keys;                     ///< One tile for each step.
  Buffers<2> values;                   ///< Likewise.
  StoreBuffers output[4 * consumers];  ///< For each warp of the consumers.
  Mbarrier idle;  ///< Nothing arrives here, so a wait for parity 1 always passes.
};

/// Where a thread is in each ring. The rings go on from one tile of queries to the next.
struct Rings {
  Ring<1> queries;  ///< In `Shared::queries`.
  Ring<2> keys;     ///< In `Shared::keys`.
  Ring<2> values;   ///< In `Shared::values`.
};

/// The tensor maps, with one matrix for each head.
struct Maps {
  CUtensorMap queries;  ///< Q.
  CUtensorMap keys;     ///< K.
  CUtensorMap values;   ///< V.
  CUtensorMap output;   ///< O.
};

// %%
// The order of the keys does not matter to an online softmax, so we start with the last tile. That
// is the only one that may need a mask, which keeps the mask out of the loop. The producer loads
// tiles in the order in which they are needed, with the keys one step ahead of the values.

/// Loads all that one tile of queries needs. The text has `tiles` tiles.
__device__ void produce(Shared& shared, Rings& rings, const Maps& maps, int head, int query_tile,
                        int tiles) {
  shared.keys.load(rings.keys, maps.keys, head, tiles - 1);
  shared.queries.load(rings.queries, maps.queries, head, query_tile);
  for (int tile = tiles - 1; tile >= 0; --tile) {
    if (tile > 0) shared.keys.load(rings.keys, maps.keys, head, tile - 1);
    shared.values.load(rings.values, maps.values, head, tile);
  }
}

// %%
// ## The two products
// The first product reads both operands from shared memory. The second takes the weights from
// registers, as in lesson {lesson}`20.3`. Both functions only *start* their product.

/// A lane's part of 64 × 128 sums: 32 numbers from each of two rows.
using Sums = float[64];

/// A lane's part of 64 × 128 weights, as pairs of BF16: four pairs for every 16 keys.
using Weights = unsigned[tile_rows / 16][4];

/// Starts multiplying 64 queries by a tile of keys.
__device__ void start_scores(Sums& scores, const bf16* queries, const bf16* keys) {
  const TileDescriptor a = describe_tile(queries);
  const TileDescriptor b = describe_tile(keys);
  wgmma_fence();
#pragma unroll
  for (int column = 0; column < head_size; column += 16) {
    const int offset = column / box_columns * box_elements + column % box_columns;
    wgmma(scores, a + offset, b + offset, column > 0);
  }
  wgmma_commit();
}

/// Starts adding the product of `weights` and a tile of values to `output`.
__device__ void start_output(Sums& output, const Weights& weights, const bf16* values) {
  const TileDescriptor b = describe_tile(values, box_elements * sizeof(bf16));
  pin(output);
  wgmma_fence();
#pragma unroll
  for (int key = 0; key < tile_rows; key += 16) {
    wgmma_from_registers(output, weights[key / 16], b + key * box_columns);
  }
  wgmma_commit();
}

// %%
// The softmax is that of lesson {lesson}`20.3`, with two changes. It returns the correction factors
// instead of applying them, because the tensor cores may still be adding to the output. And it has
// an option, `lazy`, which we explain below.

// %% fold: The online softmax, in separate parts
/// One number for each of a lane's two rows.
struct PerRow {
  float row[2];  ///< `Sums` element i belongs to row i / 2 % 2.
};

/// A lazy softmax lets a weight reach 2 to this power before it changes the row's maximum.
constexpr float largest_exponent = 8;

/// Turns `scores` into weights, and updates `maximum` and `sum`. Returns the correction factors.
template <bool lazy>
__device__ PerRow softmax_step(Sums& scores, PerRow& maximum, PerRow& sum) {
  PerRow correction;
#pragma unroll
  for (int row = 0; row < 2; ++row) {
    float largest = maximum.row[row];
#pragma unroll
    for (int i = 2 * row; i < 64; i += 4) largest = fmaxf(largest, fmaxf(scores[i], scores[i + 1]));
    largest = row_maximum(largest);
    if (lazy && (largest - maximum.row[row]) * exponent_scale < largest_exponent)
      largest = maximum.row[row];
    correction.row[row] = power_of_two((maximum.row[row] - largest) * exponent_scale);
    maximum.row[row] = largest;
    sum.row[row] *= correction.row[row];
  }
#pragma unroll
  for (int i = 0; i < 64; ++i) {
    const int row = i / 2 % 2;
    scores[i] = power_of_two(fmaf(scores[i], exponent_scale, -maximum.row[row] * exponent_scale));
    sum.row[row] += scores[i];
  }
  return correction;
}

/// Masks all but the first `keys` columns.
__device__ void mask(Sums& scores, int keys) {
  const int limit = keys - static_cast<int>(threadIdx.x % 4 * 2);
#pragma unroll
  for (int i = 0; i < 64; ++i) {
    if (i / 4 * 8 + i % 2 >= limit) scores[i] = -INFINITY;
  }
}

/// Rounds what `softmax_step` left in `scores` to BF16.
__device__ void round_weights(Weights& weights, const Sums& scores) {
#pragma unroll
  for (int i = 0; i < 32; ++i) weights[i / 4][i % 4] = pack_bf16(scores[2 * i], scores[2 * i + 1]);
}

/// Multiplies each row by its factor.
__device__ void scale_rows(Sums& output, PerRow factor) {
#pragma unroll
  for (int i = 0; i < 64; ++i) output[i] *= factor.row[i / 2 % 2];
}

// %%
// ## Overlapping
// Within one tile, the softmax needs the first product, and the second product needs the softmax.
// But *different* tiles do not need each other in that way. So each step starts two products: the
// scores of this tile, and the output of the tile before. It waits only for the first, and computes
// the softmax while the second runs. This is a software pipeline, as in lesson {lesson}`6.4e`.
//
// :::{diagram} overlap
// One consumer's steps, not to scale. The tiles are numbered in the order in which it takes them.
// The output is corrected while the next scores are computed. Where the tensor cores are idle, the
// other consumer can use them.
// :::
//
// It costs registers. A lane holds 64 new scores, 32 pairs of old weights and 64 sums of output at
// the same time. So the producer gives most of its registers to the consumers.

// %%
// ## Correcting less often
// In each step, a lane multiplies its 64 sums of output by their correction factors. But softmax
// gives the same result whatever number we subtract from a row. We subtract the maximum only to
// keep the exponentials within the range of a float. So we may keep an old maximum, although some
// weights then become larger than 1. We change it only when a weight would reach $2^8$, which is
// still far from overflowing.
//
// While a row keeps its maximum, its factor is exactly 1. If that is so for all the rows of a warp,
// the warp can skip the multiplications. This **conditional rescaling** comes from
// FlashAttention-4. Our code calls it `lazy`, and the test that keeps the old maximum is in
// `softmax_step`.

/// Applies the correction factors. If `lazy`, a warp whose factors are all 1 does nothing.
template <bool lazy>
__device__ void correct(Sums& output, PerRow correction) {
  const bool needed = correction.row[0] != 1 || correction.row[1] != 1;
  if (!lazy || __any_sync(0xffffffffu, needed)) scale_rows(output, correction);
}

// %%
// ## A consumer's loop
// Here are the two ideas together. The template parameters can turn each off, so that we can time
// it.
//
// The loop's wait at the barrier `idle` always passes at once, and is there only for the compiler.
// The compiler may reorder instructions that do not depend on each other. Without that wait, it
// puts exponentials after `wgmma_wait<0>`, and they no longer overlap with the product.

/// Computes a consumer's 64 rows of `output`, which must start as zeros.
template <bool overlap, bool lazy>
__device__ void consume(Shared& shared, Rings& rings, Sums& output, int consumer, int tokens,
                        int tiles) {
  Sums scores;
  Weights weights;
  PerRow maximum{{-INFINITY, -INFINITY}};
  PerRow sum{};

  // The first tile has no tile before it.
  const bf16* const queries = shared.queries.wait(rings.queries) + consumer * 64 * box_columns;
  start_scores(scores, queries, shared.keys.wait(rings.keys));
  wgmma_wait<0>();
  pin(scores);
  shared.keys.release(rings.keys);
  mask(scores, tokens - (tiles - 1) * tile_rows);
  PerRow correction = softmax_step<lazy>(scores, maximum, sum);
  round_weights(weights, scores);

  for (int step = 1; step < tiles; ++step) {
    start_scores(scores, queries, shared.keys.wait(rings.keys));
    correct<lazy>(output, correction);
    start_output(output, weights, shared.values.wait(rings.values));

    wgmma_wait<overlap ? 1 : 0>();  // With 1, the later product may still be running.
    pin(scores);
    shared.keys.release(rings.keys);
    correction = softmax_step<lazy>(scores, maximum, sum);

    // This wait passes at once. But it is a loop, and so stops the compiler from moving the
    // exponentials down to after the next wait, where they would overlap with nothing.
    pin(scores);
    shared.idle.wait(1);

    wgmma_wait<0>();  // Only now may we change the output and the weights.
    pin(output);
    pin(scores);
    shared.values.release(rings.values);
    round_weights(weights, scores);
  }
  shared.queries.release(rings.queries);

  // The last tile's weights are still to be used.
  correct<lazy>(output, correction);
  start_output(output, weights, shared.values.wait(rings.values));
  const PerRow reciprocal{{1 / row_sum(sum.row[0]), 1 / row_sum(sum.row[1])}};
  wgmma_wait<0>();
  pin(output);
  shared.values.release(rings.values);
  scale_rows(output, reciprocal);
}

// %%
// ## The kernel
// A *job* is one tile of queries in one head. The producer does not wait for a job to end. It loads
// the next job's first tiles while the consumers finish. They store their output through the TMA,
// with `store_rows` from lesson {lesson}`18.8`.

/// Computes attention with persistent blocks.
template <bool overlap, bool lazy>
__global__ void __launch_bounds__(block_size, 1)
    hopper_attention(const __grid_constant__ Maps maps, int heads, int tokens) {
  extern __shared__ __align__(1024) unsigned char memory[];
  Shared& shared = *reinterpret_cast<Shared*>(memory);
  if (threadIdx.x == 0) {
    shared.queries.init();
    shared.keys.init();
    shared.values.init();
    shared.idle.init(1);
    fence_for_tma();
  }
  __syncthreads();

  const int warpgroup = warpgroup_index();
  const int tiles = (tokens + tile_rows - 1) / tile_rows;
  Rings rings;
  if (warpgroup == 0) {
    lower_registers<24>();
    if (threadIdx.x == 0) {
      for (int job = blockIdx.x; job < heads * tiles; job += gridDim.x) {
        produce(shared, rings, maps, job / tiles, job % tiles, tiles);
      }
    }
  } else {
    raise_registers<240>();
    const int warp = threadIdx.x / 32 - 4;  // Among those of the consumers.
    for (int job = blockIdx.x; job < heads * tiles; job += gridDim.x) {
      Sums output = {};
      consume<overlap, lazy>(shared, rings, output, warpgroup - 1, tokens, tiles);
      store_rows(output, shared.output[warp], maps.output,
                 {0, job % tiles * tile_rows + 16 * warp, job / tiles});
    }
    if (threadIdx.x % 32 == 0) tma_store_wait<0>();
  }
}

// %% fold: Launching, checking and timing
/// Launches the kernel with a block for each SM.
template <bool overlap, bool lazy>
void attend(const Attention& problem) {
  const auto map_of = [&](const bf16* matrices, int box_rows) {
    return make_tensor_map(matrices, problem.tokens, head_size, box_rows, problem.heads);
  };
  const Maps maps{map_of(problem.queries, tile_rows), map_of(problem.keys, tile_rows),
                  map_of(problem.values, tile_rows), map_of(problem.output, 16)};
  int sms = 0;
  WB_CUDA(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  WB_CUDA(cudaFuncSetAttribute(hopper_attention<overlap, lazy>,
                               cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  const int jobs = problem.heads * wb::blocks_for(problem.tokens, tile_rows);
  hopper_attention<overlap, lazy>
      <<<std::min(sms, jobs), block_size, sizeof(Shared)>>>(maps, problem.heads, problem.tokens);
}

/// Checks and times one shape beside cuDNN, and adds both bars to `chart`.
AttentionRates compare(AttentionTest& test, const std::string& label, wb::Chart& chart) {
  test.check("the timed output", attend<true, true>);
  const AttentionRates rates = compare_with_cudnn(test, attend<true, true>);
  chart.add("ours", label, rates.ours);
  chart.add("cuDNN", label, rates.cudnn);
  return rates;
}

int main() {
  check_awkward_input(attend<true, true>);
  // With one or three tiles, a block's jobs start at different places in the rings.
  for (const int tokens : {77, 300}) {
    AttentionTest(timed_shape({300, tokens})).check("the output of many jobs", attend<true, true>);
  }

  wb::Chart chart{.name = "rates",
                  .x_label = "Heads × tokens",
                  .y_label = "Rate (TFLOP/s)",
                  .alt = "The rates of our kernel and of cuDNN, for three shapes."};
  AttentionTest test(timed_shape(main_shape, 300));
  const AttentionRates top = compare(test, "64 × 4,096", chart);
  test.check("without overlap, the output", attend<false, false>);
  test.check("with every correction, the output", attend<true, false>);
  const SideBySide overlapping = test.time_in_turns(attend<true, false>, attend<false, false>);
  const SideBySide laziness = test.time_in_turns(attend<true, true>, attend<true, false>);

  AttentionTest second_test(timed_shape(second_shape));
  const AttentionRates second = compare(second_test, "96 × 1,500", chart);
  AttentionTest short_test(timed_shape({2048, 144}));
  const AttentionRates short_text = compare(short_test, "2,048 × 144", chart);

  wb::show(chart);
  wb::value("heads", test.problem().heads);
  wb::value("tokens", test.problem().tokens);
  wb::value("top_rate", top.ours, "TFLOP/s");
  wb::value("baseline_rate", top.cudnn, "TFLOP/s");
  wb::value("top_ratio", top.ours / top.cudnn);
  wb::value("no_overlap_rate", test.teraflops(overlapping.baseline), "TFLOP/s");
  wb::value("overlap_gain", overlapping.baseline / overlapping.ours);
  wb::value("lazy_gain", laziness.baseline / laziness.ours);
  wb::value("second_rate", second.ours, "TFLOP/s");
  wb::value("second_ratio", second.ours / second.cudnn);
  wb::value("short_rate", short_text.ours, "TFLOP/s");
  wb::value("short_ratio", short_text.ours / short_text.cudnn);
  return 0;
}

// %%
// ## The gain
// We first time the kernel with no overlap and with every correction. It waits for both products
// before each softmax, and reaches {value}`no_overlap_rate`. The `mma.sync` kernel reached
// {value}`rate@20.3`, so the new instructions and the producer give most of the gain.
//
// :::{claim} 1 < overlap_gain < 1.4
// :capability: == 9.0
// Overlapping multiplies the speed by {value}`overlap_gain`.
// :::
//
// That is less than the diagram suggests. Even without our overlap, one consumer can use the tensor
// cores while the other computes its softmax. FlashAttention-3 also makes the consumers take strict
// turns, with barriers. That did not make our kernel faster, so we leave it out.
//
// :::{claim} lazy_gain > 1
// :capability: == 9.0
// Conditional rescaling multiplies it by another {value}`lazy_gain`. This gain depends on the data.
// Our random scores hardly ever need a correction. If the scores of a row kept rising steeply,
// every step would need one.
// :::
//
// :::{output} rates
// :::
//
// :::{claim} top_ratio >= 0.7
// :capability: == 9.0
// With 64 heads of 4,096 tokens, we reach {value}`top_rate` and cuDNN reaches
// {value}`baseline_rate`. The ratio is {value}`top_ratio`, which is above [our floor for H100-class
// GPUs](../ladders.md) of 0.7.
// :::
//
// :::{claim} top_ratio >= 1
// :capability: == 9.0
// It also meets our goal, which is to be as fast as cuDNN.
// :::
//
// :::{claim} second_ratio >= 0.9
// :capability: == 9.0
// The kernel was not tuned for 96 heads of 1,500 tokens. There the ratio is {value}`second_ratio`.
// :::
//
// ## Where it loses
// Large tiles suit long texts. A text of 144 tokens needs two tiles of queries and two of keys, so
// we compute 256 × 256 scores and use under a third of them. A job also has only two steps, and its
// first softmax and last product overlap with nothing.
//
// :::{claim} short_rate < 0.4 * top_rate and short_ratio > 0.9
// :capability: == 9.0
// With 144 tokens the rate falls to {value}`short_rate`. But cuDNN slows down about as much, and
// the ratio is {value}`short_ratio`.
// :::
//
// So we found no shape where cuDNN is clearly faster, but our kernel can do far less. It needs a
// Hopper GPU and a head size of 128, and every query must see every key. It also lacks what is
// needed to train a model. In your own programs, call a library. The script
// `benchmarks/attention/benchmark.py` times this kernel beside the ones that PyTorch uses.
//
// ## Try it
// 1. Add up the bytes of `Shared`. A block on an H100 can have 227 KB. Is there room for a third
//    tile in both rings?
// 2. Why must `correct` come before `start_output`? Which maximum was subtracted in the weights
//    that this product uses, and which in the output so far?
// 3. (Needs a GPU.) Launch one block for each job. What did the persistent blocks gain, for long
//    and for short texts?
// 4. (Needs a GPU.) Delete the wait that passes at once, and read the machine code with
//    `cuobjdump -sass`. Where are the exponentials, `MUFU.EX2`, now? What does that cost?
