//! The BERT encoder, over texts that lie end to end.

use burn::tensor::activation;
use relata_export::parts::{Activation, BertConfig};

use crate::ops::{Curve, Matrix, Segment};
use crate::pass::Pass;

pub struct Bert {
    /// What its tensors' names begin with.
    pub prefix: &'static str,
    pub config: BertConfig,
    pub dropout: f32,
}

pub struct States {
    pub last: Matrix,
    pub last_but_one: Matrix,
}

impl Bert {
    /// The peak learning rate. A wider encoder needs a lower one.
    pub fn usual_rate(config: &BertConfig) -> f32 {
        (2e-4 * (384.0 / config.hidden_size as f32).powi(2)).min(1e-3)
    }
    /// `extra` is added to each token's embedding.
    pub fn encode(&self, pass: &Pass<'_>, texts: &[&[i32]], extra: Option<Matrix>) -> States {
        let at = |name| format!("{}.embeddings.{name}", self.prefix);
        let words = pass.look_up(&at("word_embeddings"), texts.concat());
        let positions = texts.iter().flat_map(|ids| 0..ids.len() as i32);
        let x = words
            + pass.look_up(&at("position_embeddings"), positions)
            + pass.look_up(&at("token_type_embeddings"), [0]);
        let x = pass.norm(
            &at("LayerNorm"),
            extra.into_iter().fold(x, |x, extra| x + extra),
            self.config.layer_norm_eps,
        );
        let mut last = pass.dropout(x, self.dropout);
        let mut last_but_one = last.clone();
        let segments: Vec<_> =
            texts.iter().map(|ids| Segment { queries: ids.len(), keys: ids.len() }).collect();
        for number in 0..self.config.num_hidden_layers {
            (last_but_one, last) = (last.clone(), self.layer(pass, number, last, &segments));
        }
        States { last, last_but_one }
    }

    fn layer(&self, pass: &Pass<'_>, number: usize, x: Matrix, segments: &[Segment]) -> Matrix {
        let at = |name: &str| format!("{}.encoder.layer.{number}.{name}", self.prefix);
        let add_and_norm = |part: &str, update, x| {
            let update =
                pass.dropout(pass.linear(&at(&format!("{part}.dense")), update), self.dropout);
            pass.norm(&at(&format!("{part}.LayerNorm")), update + x, self.config.layer_norm_eps)
        };
        let inputs = ["query", "key", "value"]
            .map(|part| pass.linear(&at(&format!("attention.self.{part}")), x.clone()));
        let attended = pass.ops.attention(inputs, segments, self.config.num_attention_heads);
        let x = add_and_norm("attention.output", attended, x);
        let raised = pass.linear(&at("intermediate.dense"), x.clone());
        let activated = match self.config.hidden_act {
            Activation::Gelu => pass.ops.apply(Curve::Gelu, raised),
            Activation::GeluNew => activation::gelu_approximate(raised),
            Activation::Relu => activation::relu(raised),
        };
        add_and_norm("output", activated, x)
    }
}
