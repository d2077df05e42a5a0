//! CGRE's constraint graph: its nodes are the types and then the relations.

use std::collections::BTreeMap;
use std::path::Path;

use ndarray::Array2;

use crate::cgre::CgreConfig;
use crate::checkpoint::{ANY, Scope, read_json};
use crate::graph_layers::GraphLayer;
use crate::layers::Linear;
use crate::onnx::{Dim, Graph, Value};
use crate::{Error, Result};

/// For each relation, the (head type, tail type) pairs that it allows.
pub struct Constraints {
    types: usize,
    pairs: Vec<Vec<[usize; 2]>>,
}

impl Constraints {
    pub fn read(path: &Path, types: &[String], relations: &[String]) -> Result<Self> {
        let id = |labels: &[String], what, name: &String| {
            labels.iter().position(|label| label == name).ok_or_else(|| {
                Error::at(path, format_args!("the {what} {name:?} is not among {labels:?}"))
            })
        };
        let mut pairs = vec![Vec::new(); relations.len()];
        pairs[0] = (0..types.len()).map(|kind| [kind, kind]).collect();
        for (relation, listed) in read_json::<BTreeMap<String, Vec<[String; 2]>>>(path)? {
            let ids = |[head, tail]: &[String; 2]| {
                Ok([id(types, "type", head)?, id(types, "type", tail)?])
            };
            pairs[id(relations, "relation", &relation)?] =
                listed.iter().map(ids).collect::<Result<_>>()?;
        }
        Ok(Self { types: types.len(), pairs })
    }

    fn nodes(&self) -> usize {
        self.types + self.pairs.len()
    }

    /// How many edges go into each row's node from each column's: head → relation → tail.
    fn edges(&self) -> Array2<f32> {
        let mut edges = Array2::zeros((self.nodes(), self.nodes()));
        for (relation, pairs) in (self.types..).zip(&self.pairs) {
            for &[head, tail] in pairs {
                edges[[relation, head]] += 1.0;
                edges[[tail, relation]] += 1.0;
            }
        }
        edges
    }

    /// Averages the types on one side of each relation's constraints.
    fn mean_of_side(&self, side: usize) -> Array2<f32> {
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
    fc2: Linear,
}

impl ConstraintEncoder {
    pub fn load(root: &Scope<'_>, config: &CgreConfig, constraints: Constraints) -> Result<Self> {
        let scope = root.at("graph_encoder");
        let nodes = scope.tensor("node_embedding.weight", [constraints.nodes(), ANY])?;
        let (mut layers, mut width) = (Vec::new(), nodes.ncols());
        for number in 0..config.num_layers {
            let layer = GraphLayer::load(
                scope.at(&format!("encoder.{number}")),
                config.graph_encoder,
                width,
            )?;
            width = layer.outputs();
            layers.push(layer);
        }
        let fc2 = Linear::load(root.at("fc2"), 3 * width, config.class_dim)?;
        Ok(Self { constraints, nodes, layers, fc2 })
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
        let nodes = self.layers.iter().fold(embedded, |x, layer| layer.apply(x, &edges).gelu());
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
