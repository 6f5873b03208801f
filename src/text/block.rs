//! Looks at 64 bytes at once. What it finds is one bit for each byte, the first byte's being the lowest.

use wide::u8x16;

pub(super) const BLOCK: usize = 64;

/// Where a block has this byte.
pub(super) fn positions(block: &[u8; BLOCK], byte: u8) -> u64 {
    matching(block, |lane| lane.simd_eq(u8x16::splat(byte)))
}

/// Where a block has a square or a curly bracket.
pub(super) fn brackets(block: &[u8; BLOCK]) -> u64 {
    matching(block, |lane| {
        // The two sorts differ in this one bit.
        let curly = lane | u8x16::splat(0x20);
        curly.simd_eq(u8x16::splat(b'{')) | curly.simd_eq(u8x16::splat(b'}'))
    })
}

fn matching(block: &[u8; BLOCK], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let lane = |index: usize| {
        let bytes = block.as_chunks().0.get(index).copied().unwrap_or_default();
        u64::from(test(u8x16::from_array(bytes)).to_bitmask()) << (16 * index)
    };
    // A build for size would leave a loop as it is.
    lane(0) | lane(1) | lane(2) | lane(3)
}
