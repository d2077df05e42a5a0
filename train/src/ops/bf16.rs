//! A matrix product for AVX-512 BF16, which no Rust library has. Factors are rounded to bf16 and
//! sums are in f32, as in mixed-precision training on a GPU.
//!
//! The instruction multiplies pairs of neighbours along the shared dimension, so both factors are
//! first packed as such pairs, one in each `u32`.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m512, __m512bh, __m512i, _mm512_add_ps, _mm512_dpbf16_ps, _mm512_permutex2var_epi32,
    _mm512_setzero_ps,
};
use std::mem::transmute;

use bytemuck::cast;
use ndarray::{ArrayView2, ArrayViewMut2, Axis};
use rayon::prelude::*;

/// A tile of sums fills 24 of the 32 registers.
const TILE_ROWS: usize = 8;
const TILE_COLUMNS: usize = 48;
const LANES: usize = 16;
/// A thread's share, sized so that its packed rows stay in the second-level cache.
const BLOCK_ROWS: usize = 128;
const BLOCK_DEPTH: usize = 1024;
const PANELS_PER_TASK: usize = 8;

/// One pair of each of a tile's columns.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Across([u32; TILE_COLUMNS]);

pub fn is_supported() -> bool {
    is_x86_feature_detected!("avx512bf16") && is_x86_feature_detected!("avx512vl")
}

pub fn add_product(
    mut sum: ArrayViewMut2<'_, f32>,
    a: ArrayView2<'_, f32>,
    b: ArrayView2<'_, f32>,
) {
    assert!(is_supported() && sum.dim() == (a.nrows(), b.ncols()) && a.ncols() == b.nrows());
    let depth = a.ncols().div_ceil(a.ncols().div_ceil(BLOCK_DEPTH));
    for (a, b) in a.axis_chunks_iter(Axis(1), depth).zip(b.axis_chunks_iter(Axis(0), depth)) {
        let pairs = a.ncols().div_ceil(2);
        let mut panels = vec![Across([0; TILE_COLUMNS]); b.ncols().div_ceil(TILE_COLUMNS) * pairs];
        let groups: Vec<_> = b.axis_chunks_iter(Axis(1), PANELS_PER_TASK * TILE_COLUMNS).collect();
        panels.par_chunks_mut(PANELS_PER_TASK * pairs).zip(groups).for_each(|(panels, b)| {
            // SAFETY: the processor's support was asserted above.
            unsafe { pack_columns(b, panels) }
        });
        let blocks = sum
            .axis_chunks_iter_mut(Axis(0), BLOCK_ROWS)
            .zip(a.axis_chunks_iter(Axis(0), BLOCK_ROWS));
        blocks.collect::<Vec<_>>().into_par_iter().for_each(|(sum, a)| {
            // SAFETY: as above.
            unsafe { add_block(sum, a, &panels) }
        });
    }
}

#[inline(always)]
fn pair(first: f32, second: f32) -> u32 {
    let rounded = |x: f32| x.to_bits().wrapping_add(0x8000) & 0xffff_0000;
    rounded(first) >> 16 | rounded(second)
}

/// Pairs the neighbours within one run of memory.
#[inline(always)]
fn pair_along(values: &[f32], packed: &mut [u32]) {
    let (twos, odd) = values.as_chunks::<2>();
    packed.iter_mut().zip(twos).for_each(|(packed, &[x, y])| *packed = pair(x, y));
    odd.iter().for_each(|&x| packed[twos.len()] = pair(x, 0.0));
}

/// Pairs each two rows of `x`. Gives `put` the pair's number, and its values with a zero-filled
/// `width`.
#[inline(always)]
fn pair_rows(x: ArrayView2<'_, f32>, width: usize, mut put: impl FnMut(usize, &[u32])) {
    let (zeros, mut packed) = (vec![0.0; x.ncols()], vec![0; width]);
    let row = |row| (row < x.nrows()).then(|| x.row(row).to_slice().expect("a row is one run"));
    for number in 0..x.nrows().div_ceil(2) {
        let [first, second] = [0, 1].map(|n| row(2 * number + n).unwrap_or(&zeros));
        packed
            .iter_mut()
            .zip(first)
            .zip(second)
            .for_each(|((packed, &x), &y)| *packed = pair(x, y));
        put(number, &packed);
    }
}

#[target_feature(enable = "avx512bf16,avx512vl")]
fn pack_columns(b: ArrayView2<'_, f32>, panels: &mut [Across]) {
    let pairs = b.nrows().div_ceil(2);
    if b.row(0).is_standard_layout() {
        return pair_rows(b, b.ncols().next_multiple_of(TILE_COLUMNS), |number, packed| {
            for (panel, across) in packed.as_chunks().0.iter().enumerate() {
                panels[panel * pairs + number].0 = *across;
            }
        });
    }
    let padded = pairs.next_multiple_of(LANES);
    let mut packed = vec![0; LANES * padded];
    for (first, b) in (0..).step_by(LANES).zip(b.axis_chunks_iter(Axis(1), LANES)) {
        for (values, packed) in b.columns().into_iter().zip(packed.chunks_mut(padded)) {
            pair_along(values.to_slice().expect("a column is one run"), packed);
        }
        // Past the last column lie stale values, whose sums are never stored.
        let (panel, runs) =
            (&mut panels[first / TILE_COLUMNS * pairs..][..pairs], packed.as_chunks::<LANES>().0);
        for (number, panel) in panel.chunks_mut(LANES).enumerate() {
            let mut square = [cast([0; LANES]); LANES];
            (0..LANES)
                .for_each(|column| square[column] = cast(runs[column * padded / LANES + number]));
            for (across, lanes) in panel.iter_mut().zip(transposed(square)) {
                across.0.as_chunks_mut::<LANES>().0[first % TILE_COLUMNS / LANES] = cast(lanes);
            }
        }
    }
}

/// Four perfect shuffles transpose a square of 2⁴.
#[target_feature(enable = "avx512bf16,avx512vl")]
fn transposed(mut square: [__m512i; LANES]) -> [__m512i; LANES] {
    let halves: [[i32; LANES]; 2] =
        [0, 8].map(|half| std::array::from_fn(|n| (half + n / 2 + n % 2 * LANES) as i32));
    for _ in 0..4 {
        let before = square;
        for (row, lanes) in square.iter_mut().enumerate() {
            *lanes = _mm512_permutex2var_epi32(
                before[row / 2],
                cast(halves[row % 2]),
                before[row / 2 + 8],
            );
        }
    }
    square
}

/// Packs `a` tile by tile, in whichever order it can be read. Returns the strides, within a tile,
/// of a row and of a pair.
#[target_feature(enable = "avx512bf16,avx512vl")]
fn pack_rows(a: ArrayView2<'_, f32>, tiles: &mut [u32]) -> [usize; 2] {
    let pairs = a.ncols().div_ceil(2);
    if a.row(0).is_standard_layout() {
        for (row, packed) in a.rows().into_iter().zip(tiles.chunks_mut(pairs)) {
            pair_along(row.to_slice().expect("a row is one run"), packed);
        }
        return [pairs, 1];
    }
    let tiles = tiles.as_chunks_mut::<TILE_ROWS>().0;
    pair_rows(a.t(), a.nrows().next_multiple_of(TILE_ROWS), |number, packed| {
        for (tile, down) in packed.as_chunks().0.iter().enumerate() {
            tiles[tile * pairs + number] = *down;
        }
    });
    [1, TILE_ROWS]
}

#[target_feature(enable = "avx512bf16,avx512vl")]
fn add_block(sum: ArrayViewMut2<'_, f32>, a: ArrayView2<'_, f32>, panels: &[Across]) {
    let (pairs, width) = (a.ncols().div_ceil(2), sum.ncols());
    let mut tiles = vec![0; a.nrows().next_multiple_of(TILE_ROWS) * pairs];
    let strides = pack_rows(a, &mut tiles);
    let sum = sum.into_slice().expect("the sum goes row by row");
    for (first, panel) in (0..).step_by(TILE_COLUMNS).zip(panels.chunks(pairs)) {
        for (rows, tile) in sum.chunks_mut(TILE_ROWS * width).zip(tiles.chunks(TILE_ROWS * pairs)) {
            for (row, parts) in rows.chunks_mut(width).zip(multiply(tile, strides, panel)) {
                match row[first..].first_chunk_mut::<TILE_COLUMNS>() {
                    Some(whole) => {
                        for (sums, part) in whole.as_chunks_mut::<LANES>().0.iter_mut().zip(parts) {
                            *sums = cast(_mm512_add_ps(cast(*sums), part));
                        }
                    }
                    None => {
                        let parts: [f32; TILE_COLUMNS] = cast(parts);
                        row[first..].iter_mut().zip(parts).for_each(|(sum, x)| *sum += x);
                    }
                }
            }
        }
    }
}

#[target_feature(enable = "avx512bf16,avx512vl")]
fn multiply(
    tile: &[u32],
    [row_stride, pair_stride]: [usize; 2],
    panel: &[Across],
) -> [[__m512; TILE_COLUMNS / LANES]; TILE_ROWS] {
    assert!((TILE_ROWS - 1) * row_stride + (panel.len() - 1) * pair_stride < tile.len());
    let mut sums = [[_mm512_setzero_ps(); TILE_COLUMNS / LANES]; TILE_ROWS];
    for (number, across) in panel.iter().enumerate() {
        // SAFETY: any bits are a vector of bf16.
        let across = unsafe { transmute::<Across, [__m512bh; TILE_COLUMNS / LANES]>(*across) };
        for (row, sums) in sums.iter_mut().enumerate() {
            // SAFETY: the largest index was asserted above, and any bits are a vector of bf16.
            let down = unsafe {
                let pair = *tile.get_unchecked(row * row_stride + number * pair_stride);
                transmute::<[u32; LANES], __m512bh>([pair; LANES])
            };
            for (sum, &across) in sums.iter_mut().zip(&across) {
                *sum = _mm512_dpbf16_ps(*sum, down, across);
            }
        }
    }
    sums
}
