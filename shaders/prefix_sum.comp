#version 450
// An exclusive prefix sum of each block of 256 values, by sweeping up a tree and down again. Running it on the blocks'
// totals in turn gives the offsets that join the blocks.

const uint THREADS = 128;
const uint BLOCK = 2 * THREADS;

layout(local_size_x = THREADS) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };
layout(binding = 2) writeonly buffer BlockTotals { uint blockTotals[]; };

shared uint tree[BLOCK + BLOCK / 32];

// A gap after every 32 entries keeps the tree's strides out of one memory bank.
uint slot(uint index) { return index + (index >> 5); }

void main() {
  uint thread = gl_LocalInvocationIndex;
  uint first = gl_WorkGroupID.x * BLOCK;
  uint count = uint(values.length());
  for (uint i = thread; i < BLOCK; i += THREADS) tree[slot(i)] = first + i < count ? values[first + i] : 0;

  for (uint stride = 1; stride < BLOCK; stride *= 2) {
    barrier();
    uint right = (thread + 1) * 2 * stride - 1;
    if (right < BLOCK) tree[slot(right)] += tree[slot(right - stride)];
  }

  if (thread == 0) {
    blockTotals[gl_WorkGroupID.x] = tree[slot(BLOCK - 1)];
    tree[slot(BLOCK - 1)] = 0;
  }

  for (uint stride = THREADS; stride > 0; stride /= 2) {
    barrier();
    uint right = (thread + 1) * 2 * stride - 1;
    if (right >= BLOCK) continue;
    uint leftSum = tree[slot(right - stride)];
    tree[slot(right - stride)] = tree[slot(right)];
    tree[slot(right)] += leftSum;
  }
  barrier();

  for (uint i = thread; i < BLOCK && first + i < count; i += THREADS) sums[first + i] = tree[slot(i)];
}
