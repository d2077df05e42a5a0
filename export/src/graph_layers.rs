//! One layer of each graph encoder.

use ndarray::{Array1, Array2, Array3, Axis};
use relata::format::GraphEncoder;

use crate::checkpoint::{ANY, Scope};
use crate::layers::Linear;
use crate::onnx::Value;
use crate::{Error, Result};

/// Of GAT's LeakyReLU.
pub const LEAKY_SLOPE: f32 = 0.2;

/// The graph is small, so its edges are a dense matrix of counts, with a row for each node that
/// receives and a column for each that sends.
pub struct Edges(pub(crate) Array2<f32>);

impl Edges {
    /// GCN's: with self-loops, each over √(d_i d_j).
    pub fn normalised(&self) -> Array2<f32> {
        let root = in_degree(&self.with_loops()).mapv(f32::sqrt);
        self.with_loops() / &root / root.t()
    }

    /// GAT's, with self-loops: an edge that is there n times has n times the odds.
    pub fn log_odds(&self) -> Array2<f32> {
        self.with_loops().mapv(f32::ln)
    }

    /// SAGE's: each row is a mean, and the mean of nothing is 0.
    pub fn averaged(&self) -> Array2<f32> {
        &self.0 / in_degree(&self.0).mapv(|degree| degree.max(1.0))
    }

    fn with_loops(&self) -> Array2<f32> {
        &self.0 + Array2::<f32>::eye(self.0.nrows())
    }
}

fn in_degree(edges: &Array2<f32>) -> Array2<f32> {
    edges.sum_axis(Axis(1)).insert_axis(Axis(1))
}

pub enum GraphLayer {
    Gcn(Linear),
    Gat(Gat),
    Sage { neighbours: Linear, own: Linear },
}

pub struct Gat {
    name: String,
    lin: Linear,
    /// `att_src` and `att_dst`, each `[heads, head width, 1]`.
    attention: [Array3<f32>; 2],
}

impl GraphLayer {
    pub fn load(scope: Scope<'_>, kind: GraphEncoder, inputs: usize) -> Result<Self> {
        let outputs =
            scope.length_of(if kind == GraphEncoder::Sage { "lin_l.bias" } else { "bias" })?;
        let matrix = |names: &[&str]| -> Result<_> {
            Ok(scope.tensor_or_older(names, [outputs, inputs])?.reversed_axes())
        };
        let with_bias =
            |weight| Ok(Linear::new(scope.name(), weight, scope.tensor("bias", [outputs])?));
        Ok(match kind {
            // The oldest GCN layers hold the matrix itself, the other way round.
            GraphEncoder::Gcn if scope.has("weight") => {
                Self::Gcn(with_bias(scope.tensor("weight", [inputs, outputs])?)?)
            }
            GraphEncoder::Gcn => Self::Gcn(with_bias(matrix(&["lin.weight"])?)?),
            GraphEncoder::Gat => {
                let names = [
                    "lin.weight",
                    "lin_src.weight",
                    "lin_dst.weight",
                    "lin_l.weight",
                    "lin_r.weight",
                ];
                Self::Gat(Gat::load(&scope, with_bias(matrix(&names)?)?)?)
            }
            GraphEncoder::Sage => Self::Sage {
                neighbours: Linear::load(scope.at("lin_l"), inputs, outputs)?,
                own: Linear::new(
                    scope.at("lin_r").name(),
                    matrix(&["lin_r.weight"])?,
                    Array1::zeros(outputs),
                ),
            },
        })
    }

    pub fn outputs(&self) -> usize {
        match self {
            Self::Gcn(lin) | Self::Gat(Gat { lin, .. }) | Self::Sage { own: lin, .. } => {
                lin.outputs()
            }
        }
    }

    pub fn apply<'g>(&self, x: Value<'g>, edges: &Edges) -> Value<'g> {
        let g = x.graph;
        match self {
            // bias + Σ lin(x_j) / √(d_i d_j)
            Self::Gcn(lin) => lin.apply(g.exact_matrix(&edges.normalised()).matmul(x)),
            Self::Gat(gat) => gat.apply(x, edges),
            // lin_l(mean x_j) + lin_r(x_i)
            Self::Sage { neighbours, own } => {
                neighbours.apply(g.exact_matrix(&edges.averaged()).matmul(x))
                    + x.matmul(own.matrix(g))
            }
        }
    }
}

impl Gat {
    fn load(scope: &Scope<'_>, lin: Linear) -> Result<Self> {
        let source = scope.tensor_or_older(&["att_src", "att_l"], [1, ANY, ANY])?;
        let (_, heads, width) = source.dim();
        if heads * width != lin.outputs() {
            let (name, outputs) = (scope.name(), lin.outputs());
            return Err(Error(format!("the tensor {name}.att_src must have {outputs} elements")));
        }
        let target = scope.tensor_or_older(&["att_dst", "att_r"], [1, heads, width])?;
        let attention = [source, target].map(|vectors| vectors.permuted_axes([1, 2, 0]));
        Ok(Self { name: scope.name().to_owned(), lin, attention })
    }

    /// For each head, `h = lin(x)` is weighted by the softmax over edges of
    /// `LeakyReLU(att_src·h_j + att_dst·h_i)`.
    fn apply<'g>(&self, x: Value<'g>, edges: &Edges) -> Value<'g> {
        let (g, heads) = (x.graph, self.attention[0].dim().0 as i64);
        let h = x.matmul(self.lin.matrix(g)).reshape(&[0, heads, -1]).transpose(&[1, 0, 2]);
        let [source, target] = [0, 1].map(|end| {
            h.matmul(g.weight(&format!("{}.att{end}", self.name), &self.attention[end]))
        });
        let logits = (target + source.transpose(&[0, 2, 1])).leaky_relu(LEAKY_SLOPE);
        let weights = (logits + g.exact_matrix(&edges.log_odds())).softmax();
        weights.matmul(h).transpose(&[1, 0, 2]).reshape(&[0, -1]) + self.lin.offset(g)
    }
}
