//! CGRE's constraint graph: its nodes are the types and then the relations.

use std::collections::BTreeMap;

use ndarray::Array2;
use relata::format::RULED_OUT;

use crate::cgre::CgreConfig;
use crate::checkpoint::{ANY, Scope};
use crate::graph_layers::{Edges, GraphLayer};
use crate::layers::Linear;
use crate::onnx::{Dim, Graph, Value};
use crate::{Error, Result};

/// `constraint_graph.json`: for each relation, the (head type, tail type) pairs that it allows.
pub type TypePairs = BTreeMap<String, Vec<[String; 2]>>;

/// The same by id, with NA's.
pub struct Constraints {
    types: usize,
    pairs: Vec<Vec<[usize; 2]>>,
}

impl Constraints {
    /// A name that is not among the labels is an error.
    pub fn new(named: &TypePairs, types: &[String], relations: &[String]) -> Result<Self> {
        let id = |labels: &[String], what, name: &String| {
            (labels.iter().position(|label| label == name))
                .ok_or_else(|| Error(format!("the {what} {name:?} is not among {labels:?}")))
        };
        let mut pairs = vec![Vec::new(); relations.len()];
        pairs[0] = (0..types.len()).map(|kind| [kind, kind]).collect();
        for (relation, listed) in named {
            let ids = |[head, tail]: &[String; 2]| {
                Ok([id(types, "type", head)?, id(types, "type", tail)?])
            };
            pairs[id(relations, "relation", relation)?] =
                listed.iter().map(ids).collect::<Result<_>>()?;
        }
        Ok(Self { types: types.len(), pairs })
    }

    /// NA allows any types.
    pub fn allows(&self, relation: usize, types: [usize; 2]) -> bool {
        relation == 0 || self.pairs[relation].contains(&types)
    }

    /// What the hard filter adds to each relation's logits, in row `head type · types + tail type`.
    pub fn filter(&self) -> Array2<f32> {
        Array2::from_shape_fn((self.types.pow(2), self.pairs.len()), |(row, relation)| {
            if self.allows(relation, [row / self.types, row % self.types]) {
                0.0
            } else {
                -RULED_OUT
            }
        })
    }

    /// Those of each relation but NA.
    pub(crate) fn of_relations(&self) -> Vec<Vec<[usize; 2]>> {
        self.pairs[1..].to_vec()
    }

    fn nodes(&self) -> usize {
        self.types + self.pairs.len()
    }

    /// They go from head type to relation to tail type.
    pub fn edges(&self) -> Edges {
        let mut edges = Array2::zeros((self.nodes(), self.nodes()));
        for (relation, pairs) in (self.types..).zip(&self.pairs) {
            for &[head, tail] in pairs {
                edges[[relation, head]] += 1.0;
                edges[[tail, relation]] += 1.0;
            }
        }
        Edges(edges)
    }

    /// Averages the types on one side of each relation's constraints.
    pub fn mean_of_side(&self, side: usize) -> Array2<f32> {
        let mut shares = Array2::zeros((self.pairs.len(), self.types));
        for (relation, pairs) in self.pairs.iter().enumerate() {
            pairs
                .iter()
                .for_each(|pair| shares[[relation, pair[side]]] += 1.0 / pairs.len() as f32);
        }
        shares
    }
}

pub struct ConstraintEncoder {
    constraints: Constraints,
    nodes: Array2<f32>,
    layers: Vec<GraphLayer>,
    /// How many of the last representations are joined, and by what.
    joined: Option<(usize, Linear)>,
    fc2: Linear,
}

impl ConstraintEncoder {
    pub fn load(root: &Scope<'_>, config: &CgreConfig, constraints: Constraints) -> Result<Self> {
        let scope = root.at("graph_encoder");
        let nodes = scope.tensor("node_embedding.weight", [constraints.nodes(), ANY])?;
        let (mut layers, mut widths) = (Vec::new(), vec![nodes.ncols()]);
        for number in 0..config.num_layers {
            let scope = scope.at(&format!("encoder.{number}"));
            let layer = GraphLayer::load(scope, config.graph_encoder, widths[number])?;
            widths.push(layer.outputs());
            layers.push(layer);
        }
        let width = widths[config.num_layers];
        let joined = match config.concat_layers {
            None | Some(0 | 1) => None,
            Some(count) => {
                let inputs = widths.iter().rev().take(count).sum();
                Some((count, Linear::load(scope.at("output"), inputs, width)?))
            }
        };
        let fc2 = Linear::load(root.at("fc2"), 3 * width, config.class_dim)?;
        Ok(Self { constraints, nodes, layers, joined, fc2 })
    }

    /// The width of a node's final vector.
    pub fn width(&self) -> usize {
        self.fc2.weight.nrows() / 3
    }

    /// `c_r = ReLU(fc2([r; mean head type; mean tail type]))`, and each type's share of `fc1`.
    pub fn build<'g>(&self, g: &'g Graph<'g>, fc1_sides: &[Linear; 2]) {
        let Constraints { types: type_count, pairs } = &self.constraints;
        let (edges, embedded) =
            (self.constraints.edges(), g.weight("graph_encoder.nodes", &self.nodes));
        let mut stages = vec![embedded];
        for layer in &self.layers {
            stages.push(layer.apply(stages[stages.len() - 1], &edges).gelu());
        }
        let nodes = match &self.joined {
            Some((count, output)) => {
                output.apply(Value::concat(&stages[stages.len().saturating_sub(*count)..]))
            }
            None => stages[stages.len() - 1],
        };
        let types = nodes.slice_rows(0, *type_count as i64);
        let relations = nodes.slice_rows(*type_count as i64, self.constraints.nodes() as i64);
        let mean = |side| g.exact_matrix(&self.constraints.mean_of_side(side)).matmul(types);

        let output =
            |name, value, rows| g.output(name, value, &[rows, self.fc2.outputs()].map(Dim::Fixed));
        let constraints = self.fc2.apply(Value::concat(&[relations, mean(0), mean(1)])).relu();
        output("constraints", constraints, pairs.len());
        output("head_types", types.matmul(fc1_sides[0].matrix(g)), *type_count);
        output("tail_types", types.matmul(fc1_sides[1].matrix(g)), *type_count);
    }
}
