//! The constraint graph's encoder, which gives each type and each relation a vector.

use burn::tensor::activation;
use ndarray::{Array2, s};
use relata_export::parts::{Constraints, LEAKY_SLOPE};

use super::options::{CgreOptions, Graph};
use crate::ops::{Curve, Matrix};
use crate::pass::Pass;
use crate::weights::Fresh;

/// Of a node's first and last vector, and of those between: the paper's sizes for GDS.
pub const NODE_WIDTH: usize = 150;
pub const HIDDEN_WIDTH: usize = 900;
pub const HEADS: usize = 2;

pub struct GraphNetwork {
    kind: Graph,
    pub layers: usize,
    joined: usize,
    /// The edges, as this kind of layer weighs them.
    edges: Array2<f32>,
    /// Each averages the types on one side of each relation's constraints.
    sides: [Array2<f32>; 2],
}

impl GraphNetwork {
    /// Adds its tensors to `fresh`.
    pub fn new(options: &CgreOptions, constraints: &Constraints, fresh: &mut Fresh<'_>) -> Self {
        let kind = options.graph_encoder;
        let edges = match kind {
            Graph::Gcn | Graph::None => constraints.edges().normalised(),
            Graph::Gat => constraints.edges().log_odds(),
            Graph::Sage => constraints.edges().averaged(),
        };
        let layers = if kind == Graph::None { 0 } else { options.layers };
        let widths: Vec<_> = (0..=layers)
            .map(|n| if n == 0 || n == layers { NODE_WIDTH } else { HIDDEN_WIDTH })
            .collect();
        fresh.random("graph_encoder.node_embedding.weight", &[edges.nrows(), NODE_WIDTH], 1.0);
        for (number, &[inputs, outputs]) in widths.array_windows().enumerate() {
            let at = |name| format!("graph_encoder.encoder.{number}.{name}");
            if kind == Graph::Sage {
                fresh.linear(&at("lin_l"), inputs, outputs);
                fresh.matrix(&at("lin_r.weight"), &[outputs, inputs]);
                continue;
            }
            fresh.matrix(&at("lin.weight"), &[outputs, inputs]);
            fresh.filled(&at("bias"), &[outputs], 0.0);
            for end in ["att_src", "att_dst"].into_iter().filter(|_| kind == Graph::Gat) {
                fresh.random(&at(end), &[1, HEADS, outputs / HEADS], 0.1);
            }
        }
        let joined = options.concat_layers;
        if joined > 1 {
            fresh.linear(
                "graph_encoder.output",
                widths.iter().rev().take(joined).sum(),
                NODE_WIDTH,
            );
        }
        fresh.linear("fc2", 3 * NODE_WIDTH, options.class_dim);
        let mut sides = [0, 1].map(|side| constraints.mean_of_side(side));
        if kind == Graph::None {
            // With no input these weights stay 0, so the exported model ignores the constraints too.
            sides.iter_mut().for_each(|shares| shares.fill(0.0));
            fresh.tensor("fc2.weight").slice_mut(s![.., NODE_WIDTH..]).fill(0.0);
        }
        Self { kind, layers, joined, edges, sides }
    }

    /// The types' vectors, and `c_r = ReLU(fc2([r; mean head type; mean tail type]))`.
    pub fn encode(&self, pass: &Pass<'_>) -> [Matrix; 2] {
        let mut stages = vec![pass.tensor("graph_encoder.node_embedding.weight")];
        for number in 0..self.layers {
            stages.push(
                pass.ops.apply(Curve::Gelu, self.layer(pass, number, stages[number].clone())),
            );
        }
        let nodes = match self.joined {
            1 => stages[self.layers].clone(),
            count => pass.linear(
                "graph_encoder.output",
                Matrix::cat(stages.split_off(stages.len().saturating_sub(count)), 1),
            ),
        };
        let (relations, types) = self.sides[0].dim();
        let [types, relations] =
            [0..types, types..types + relations].map(|rows| pass.ops.rows(nodes.clone(), rows));
        let [heads, tails] =
            self.sides.clone().map(|shares| pass.ops.constant(shares).matmul(types.clone()));
        [types, activation::relu(pass.linear("fc2", Matrix::cat(vec![relations, heads, tails], 1)))]
    }

    fn layer(&self, pass: &Pass<'_>, number: usize, x: Matrix) -> Matrix {
        let at = |name| format!("graph_encoder.encoder.{number}.{name}");
        let edges = pass.ops.constant(self.edges.clone());
        let times = |name, x: Matrix| x.matmul(pass.tensor(&at(name)).transpose());
        match self.kind {
            // bias + Σ lin(x_j) / √(d_i d_j)
            Graph::Gcn | Graph::None => {
                edges.matmul(times("lin.weight", x)) + pass.tensor(&at("bias"))
            }
            // lin_l(mean x_j) + lin_r(x_i)
            Graph::Sage => {
                pass.linear(&at("lin_l"), edges.matmul(x.clone())) + times("lin_r.weight", x)
            }
            // For each head, the softmax over edges of LeakyReLU(att_src·h_j + att_dst·h_i) weights h_j.
            Graph::Gat => {
                let h = times("lin.weight", x);
                let [nodes, width] = h.dims();
                let h = h.reshape([nodes, HEADS, width / HEADS]).swap_dims(0, 1);
                let [source, target] = ["att_src", "att_dst"].map(|end| {
                    h.clone().matmul(pass.tensor(&at(end)).reshape([HEADS, width / HEADS, 1]))
                });
                let logits =
                    activation::leaky_relu(target + source.transpose(), LEAKY_SLOPE.into());
                let weights = activation::softmax(logits + edges.unsqueeze(), 2);
                weights.matmul(h).swap_dims(0, 1).reshape([nodes, width]) + pass.tensor(&at("bias"))
            }
        }
    }
}
