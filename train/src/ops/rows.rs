//! Takes rows of a matrix, and pools runs of them.

use std::ops::Range;

use multiversion::multiversion;
use ndarray::Array2;

use super::host::{Host, flat, fuse};
use super::{Kernels, Matrix, Ops};

impl Ops {
    pub fn rows(&self, table: Matrix, rows: impl IntoIterator<Item = usize>) -> Matrix {
        if self.kernels == Kernels::Burn {
            return table.select(0, self.indices(rows));
        }
        let rows: Vec<_> = rows.into_iter().collect();
        fuse([table], |[table]| {
            let shape @ (_, width) = table.view().dim();
            let mut taken = Vec::with_capacity(rows.len() * width);
            rows.iter()
                .for_each(|row| taken.extend_from_slice(&table.values()[row * width..][..width]));
            let taken = Array2::from_shape_vec((rows.len(), width), taken).expect("it is sized so");
            let backward = move |dy: Host| {
                let mut of_table = Array2::zeros(shape);
                for (row, dy) in rows.iter().zip(dy.values().chunks(width)) {
                    let sums = &mut flat(&mut of_table)[row * width..];
                    sums.iter_mut().zip(dy).for_each(|(sum, dy)| *sum += dy);
                }
                [of_table]
            };
            (taken, backward)
        })
    }

    /// For each piece, the ReLU of each column's maximum. An empty piece gives 0.
    pub fn positive_peaks(&self, x: Matrix, pieces: &[Range<usize>]) -> Matrix {
        let [rows, width] = x.dims();
        if self.kernels == Kernels::Burn {
            // Each piece opens with a row of zeros, and is filled up with it.
            let longest = 1 + pieces.iter().map(Range::len).max().unwrap_or(0);
            let filled = |piece: &Range<usize>| {
                [rows]
                    .into_iter()
                    .chain(piece.clone())
                    .chain([rows].into_iter().cycle())
                    .take(longest)
            };
            let x = Matrix::cat(vec![x, self.constant(Array2::zeros((1, width)))], 0);
            let by_piece = self.rows(x, pieces.iter().flat_map(filled)).reshape([
                pieces.len(),
                longest,
                width,
            ]);
            return by_piece.max_dim(1).reshape([pieces.len(), width]);
        }
        fuse([x], |[x]| {
            let mut peaks = Array2::zeros((pieces.len(), width));
            let sources = find_peaks(x.values(), width, pieces, flat(&mut peaks));
            let backward = move |dy: Host| {
                let mut dx = Array2::zeros((rows, width));
                let cells = sources.iter().zip(dy.values()).zip((0..width).cycle());
                for ((&row, dy), column) in cells.filter(|((row, _), _)| **row != NO_ROW) {
                    dx[[row as usize, column]] += dy;
                }
                [dx]
            };
            (peaks, backward)
        })
    }
}

const NO_ROW: u32 = u32::MAX;

/// Raises `peaks`, and returns the row that each came from.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2+fma"))]
fn find_peaks(x: &[f32], width: usize, pieces: &[Range<usize>], peaks: &mut [f32]) -> Vec<u32> {
    let mut sources = vec![NO_ROW; peaks.len()];
    for ((piece, peaks), sources) in
        pieces.iter().zip(peaks.chunks_mut(width)).zip(sources.chunks_mut(width))
    {
        for row in piece.clone() {
            for ((&x, peak), source) in x[row * width..].iter().zip(&mut *peaks).zip(&mut *sources)
            {
                (*peak, *source) = if x > *peak { (x, row as u32) } else { (*peak, *source) };
            }
        }
    }
    sources
}
