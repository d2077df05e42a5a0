//! Turns an RRC model file back into a checkpoint, so that it can be fine-tuned.
//!
//! The exporter folds layers together. They come back as the product and an identity, which
//! computes the same.

use ndarray::{Array1, Array2, ArrayD, ArrayView1, ArrayView2, Axis, Ix1, Ix2, s};
use prost::Message;
use relata::features::ModelFile;
use relata::format::{self, Architecture, Stage, Target};

use crate::bert::{Activation, BertConfig};
use crate::checkpoint::Tensors;
use crate::layers::Linear;
use crate::onnx::{Model, stored_values};
use crate::rrc::RrcConfig;
use crate::{Error, Result};

/// What an RRC checkpoint's four files hold.
pub struct Unfolded {
    /// `rrc.json`.
    pub config: RrcConfig,
    /// `config.json`.
    pub bert: BertConfig,
    /// `tokenizer.json`.
    pub tokenizer: String,
    /// `model.safetensors`.
    pub tensors: Tensors,
}

/// The checkpoint of the RRC model file in `bytes`, to the precision that the file has.
pub fn unfold(bytes: &[u8]) -> Result<Unfolded> {
    let file = ModelFile::parse(bytes).map_err(|error| Error(error.to_string()))?;
    unfold_file(&file).ok_or_else(|| Error("it is not an RRC model that relata exported".into()))
}

fn unfold_file(file: &ModelFile<'_>) -> Option<Unfolded> {
    let Architecture::Rrc(settings) = &file.manifest.architecture else { return None };
    let graph = |stage: Stage, target| {
        Model::decode(file.entry(&stage.entry(target)).ok()?).ok().map(|model| model.graph)
    };
    let (encoder, pairs) = (graph(Stage::Encoder, Target::Cpu)?, graph(Stage::Pairs, Target::Cpu)?);
    let weights = file.entry(format::WEIGHTS).ok()?;
    let stored = (encoder.initializer.iter().chain(&pairs.initializer))
        .filter_map(|tensor| Some((tensor.name.clone(), stored_values(tensor, weights)?)));
    let mut layers = Layers { stored: stored.collect(), tensors: Tensors::new() };

    let on_gpu = graph(Stage::Encoder, Target::Gpu)?;
    let attributes = || encoder.node.iter().chain(&on_gpu.node).flat_map(|node| &node.attribute);
    let attribute = |name| attributes().find(|attribute| attribute.name == name);
    let uses = |op| encoder.node.iter().any(|node| node.op_type == op);
    let activations = [("FastGelu", Activation::GeluNew), ("Relu", Activation::Relu)];
    let bert = BertConfig {
        num_attention_heads: usize::try_from(attribute("q_num_heads")?.int?).ok()?,
        layer_norm_eps: attribute("epsilon")?.float?,
        hidden_act: activations
            .into_iter()
            .find(|(op, _)| uses(*op))
            .map_or(Activation::Gelu, |a| a.1),
        ..layers.bert()?
    };
    layers.head()?;
    let config = RrcConfig {
        objects: settings.objects,
        reflexive: settings.reflexive,
        threshold: file.manifest.threshold,
        max_tokens: settings.max_tokens,
        window_tokens: Some(settings.window_tokens),
        overlap_tokens: Some(settings.overlap_tokens),
        types: file.manifest.types.clone(),
        relations: file.manifest.relations.clone(),
    };
    let tokenizer = String::from_utf8(file.entry(format::TOKENIZER).ok()?.to_vec()).ok()?;
    Some(Unfolded { config, bert, tokenizer, tensors: layers.tensors })
}

/// Moves tensors from the model file's names and layouts to the checkpoint's.
struct Layers {
    stored: Tensors,
    tensors: Tensors,
}

impl Layers {
    /// Returns the sizes that it found.
    fn bert(&mut self) -> Option<BertConfig> {
        let words = self.matrix("bert.embeddings.word_embeddings", Axis(1))?;
        let positions = self.matrix("bert.positions", Axis(0))?;
        let mut config = BertConfig {
            vocab_size: words.nrows(),
            hidden_size: words.ncols(),
            max_position_embeddings: positions.nrows(),
            type_vocab_size: 1,
            num_hidden_layers: 0,
            ..BertConfig::default()
        };
        let token_types = Array2::zeros((1, words.ncols()));
        for (name, table) in [("word", words), ("position", positions), ("token_type", token_types)]
        {
            self.put(format!("bert.embeddings.{name}_embeddings.weight"), table.into_dyn());
        }
        self.norm("bert.embeddings.LayerNorm")?;
        loop {
            let at = |name: &str| format!("bert.encoder.layer.{}.{name}", config.num_hidden_layers);
            let Some(fused) = self.linear(&at("attention.self.query.fused")) else {
                return Some(config);
            };
            self.split(
                &fused,
                &["query", "key", "value"].map(|n| at(&format!("attention.self.{n}"))),
            );
            for name in ["attention.output.dense", "intermediate.dense", "output.dense"] {
                self.split(&self.linear(&at(name))?, &[at(name)]);
            }
            self.norm(&at("attention.output.LayerNorm"))?;
            self.norm(&at("output.LayerNorm"))?;
            config.intermediate_size = self.vector(&at("intermediate.dense.bias"))?.len();
            config.num_hidden_layers += 1;
        }
    }

    fn head(&mut self) -> Option<()> {
        for table in ["case.weight", "distance.weight"] {
            self.put(table.to_owned(), self.matrix(table, Axis(0))?.into_dyn());
        }
        self.split(&self.linear("tagger").or_else(|| self.linear("tagger.fused"))?, &["tagger"]);
        self.split(&self.linear("start.fused")?, &["start", "end"]);
        self.split(&self.linear("up")?, &["up"]);
        self.split(&self.linear("down")?, &["down"]);
        self.norm("attention_norm")?;
        self.norm("output_norm")?;

        let (parts, memory) = (self.linear("subject.fused")?, self.linear("key.then.query.fused")?);
        let width = parts.outputs() / 2;
        if memory.outputs() != 2 * width + 1 {
            return None;
        }
        let keys = memory.outputs_in(0..width);
        let query_bias = least_squares(keys.weight.view(), memory.weight.column(2 * width));
        let identity = |bias| Linear::new("", Array2::eye(width), bias);
        for (name, layer) in [
            ("subject", parts.outputs_in(0..width).scaled(2.0)),
            ("token", parts.outputs_in(width..2 * width)),
            ("query", identity(query_bias)),
            ("key", keys.scaled((width as f32).sqrt())),
            ("value", memory.outputs_in(width..2 * width)),
            ("attention_out", identity(Array1::zeros(width))),
        ] {
            self.split(&layer, &[name]);
        }
        Some(())
    }

    /// An int8 matrix has a scale for each lane along `axis`.
    fn matrix(&self, name: &str, axis: Axis) -> Option<Array2<f32>> {
        let matrix = self.stored.get(name)?.clone().into_dimensionality::<Ix2>().ok()?;
        let Some(scales) = self.vector(&format!("{name}.scales")) else { return Some(matrix) };
        Some(&scales.insert_axis(axis).broadcast(matrix.dim())? * &matrix)
    }

    fn vector(&self, name: &str) -> Option<Array1<f32>> {
        self.stored.get(name)?.clone().into_dimensionality::<Ix1>().ok()
    }

    fn linear(&self, name: &str) -> Option<Linear> {
        let (weight, bias) = (self.matrix(name, Axis(0))?, self.vector(&format!("{name}.bias"))?);
        (weight.ncols() == bias.len()).then(|| Linear::new(name, weight, bias))
    }

    /// Shares the outputs of `fused` evenly among `names`.
    fn split(&mut self, fused: &Linear, names: &[impl AsRef<str>]) {
        let width = fused.outputs() / names.len();
        for (number, name) in names.iter().map(AsRef::as_ref).enumerate() {
            let Linear { weight, bias, .. } =
                fused.outputs_in(number * width..(number + 1) * width);
            self.put(format!("{name}.weight"), weight.reversed_axes().into_dyn());
            self.put(format!("{name}.bias"), bias.into_dyn());
        }
    }

    fn norm(&mut self, name: &str) -> Option<()> {
        let bias = format!("{name}.bias");
        self.put(format!("{name}.weight"), self.vector(name)?.into_dyn());
        self.put(bias.clone(), self.vector(&bias)?.into_dyn());
        Some(())
    }

    fn put(&mut self, name: String, tensor: ArrayD<f32>) {
        self.tensors.insert(name, tensor.as_standard_layout().into_owned());
    }
}

impl Linear {
    fn outputs_in(&self, outputs: std::ops::Range<usize>) -> Self {
        let weight = self.weight.slice(s![.., outputs.clone()]).to_owned();
        Self::new("", weight, self.bias.slice(s![outputs]).to_owned())
    }
}

/// The `x` that brings `a·x` nearest to `b`, by conjugate gradients. Stopping early keeps `x` from
/// growing large to fit the rounding of an int8 file.
fn least_squares(a: ArrayView2<'_, f32>, b: ArrayView1<'_, f32>) -> Array1<f32> {
    const STEPS: usize = 64;
    let (a, mut x) = (a.mapv(f64::from), Array1::<f64>::zeros(a.ncols()));
    let mut residual = a.t().dot(&b.mapv(f64::from));
    let (mut direction, mut size) = (residual.clone(), residual.dot(&residual));
    let enough = size * 1e-12;
    for _ in 0..STEPS {
        if size <= enough {
            break;
        }
        let turned = a.t().dot(&a.dot(&direction));
        let step = size / direction.dot(&turned);
        x.scaled_add(step, &direction);
        residual.scaled_add(-step, &turned);
        let before = std::mem::replace(&mut size, residual.dot(&residual));
        direction = direction * (size / before) + &residual;
    }
    x.mapv(|x| x as f32)
}
