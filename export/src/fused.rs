//! The steps that the runtime has CPU kernels for, as the functions that define them.

use relata::format::LEAST_STEP;

use crate::convolution::with_neighbours;
use crate::int8::SIGNED_ZERO;
use crate::onnx::{Element, Value};

/// Bytes, and for each row the step between two of them.
pub fn quantise<'g>([x, zero]: [Value<'g>; 2]) -> [Value<'g>; 2] {
    let (g, zero) = (x.graph, zero.cast(Element::U8, Element::F32));
    let above = x.reduce("ReduceMax") / (g.scalar(255.0) - zero);
    let below = x.reduce("ReduceMin") / g.op("Neg", &[zero], &[]);
    let step = g.op("Max", &[above, below, g.scalar(LEAST_STEP)], &[]);
    [(g.op("Round", &[x / step], &[]) + zero).cast(Element::F32, Element::U8), step]
}

/// The floats that an integer product stands for.
pub fn rescale<'g>([sums, steps, scales, bias]: [Value<'g>; 4]) -> [Value<'g>; 1] {
    [sums.cast(Element::I32, Element::F32) * steps * scales + bias]
}

pub fn rescale_thirds<'g>(product: [Value<'g>; 4]) -> [Value<'g>; 3] {
    rescale(product)[0].split_evenly()
}

/// Bytes around 128, for a convolution. What lies beyond them saturates.
pub fn quantise_triples<'g>([x, step]: [Value<'g>; 2]) -> [Value<'g>; 1] {
    let zero = x.graph.byte(SIGNED_ZERO);
    [with_neighbours(x.graph.op("QuantizeLinear", &[x, step, zero], &[]))]
}

pub fn rescale_gelu_quantise<'g>(inputs: [Value<'g>; 5]) -> [Value<'g>; 2] {
    let [product @ .., zero] = inputs;
    quantise([rescale(product)[0].gelu(), zero])
}

pub fn normalise_sum<'g>([x, residual, gain, bias, epsilon]: [Value<'g>; 5]) -> [Value<'g>; 1] {
    let sum = x + residual;
    let centred = sum - sum.reduce("ReduceMean");
    let variance = (centred * centred).reduce("ReduceMean");
    [centred / x.graph.op("Sqrt", &[variance + epsilon], &[]) * gain + bias]
}

/// `a⊙xe + (1−a)⊙tanh(linear2(xp))`, from each word's and each sentence's share of `a` and `xp`.
pub fn gate_words<'g>(inputs: [Value<'g>; 12]) -> [Value<'g>; 1] {
    let [words, gate_of_words, placed_of_words, word, rest @ ..] = inputs;
    let [entities, gate_of_entities, sentence, rest @ ..] = rest;
    let [head_table, from_head, tail_table, from_tail, is_real] = rest;
    let named = Value::concat(&[words.rows(word), entities.rows(sentence)]);
    let distances = head_table.rows(from_head) + tail_table.rows(from_tail);
    let placed = (distances + placed_of_words.rows(word)).tanh();
    let gate = (gate_of_words.rows(word) + gate_of_entities.rows(sentence)).sigmoid();
    [(placed + gate * (named - placed)) * is_real]
}

/// The maximum of each piece, through groups of rows.
pub fn max_of_pieces<'g>([features, group_rows, piece_groups]: [Value<'g>; 3]) -> [Value<'g>; 1] {
    [features.rows(group_rows).max_over(1).rows(piece_groups).max_over(1)]
}
