//! Checkpoints as people have them. Equal fingerprints mean equal models, so no runtime is needed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pytorch_reader::PytorchReader;
use relata_export::{Checkpoint, Precision, export};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

type Tensors = BTreeMap<String, (Vec<usize>, Vec<u8>)>;

fn folder(variant: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/cgre").join(variant)
}

fn fingerprint(checkpoint: &Checkpoint) -> Result<String, String> {
    let scratch = tempfile::tempdir().unwrap();
    let manifest = export(checkpoint, Precision::F32, &scratch.path().join("model.relata"));
    assert_eq!(fs::read_dir(&scratch).unwrap().count(), usize::from(manifest.is_ok()));
    manifest.map(|manifest| manifest.fingerprint).map_err(|error| error.to_string())
}

/// Exports the variant with its tensors changed, and saved as safetensors.
fn with_tensors(variant: &str, change: impl Fn(&mut Tensors)) -> Result<String, String> {
    let file =
        PytorchReader::with_top_level_key(folder(variant).join("model.pth.tar"), "state_dict")
            .unwrap();
    let mut tensors =
        Tensors::from_iter(file.tensors().iter().map(|(name, tensor)| {
            (name.clone(), (tensor.shape().to_vec(), tensor.read().unwrap()))
        }));
    change(&mut tensors);
    let views = tensors.iter().map(|(name, (shape, bytes))| {
        (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap())
    });
    let scratch = tempfile::tempdir().unwrap();
    let mut checkpoint = Checkpoint::folder(folder(variant));
    let path = checkpoint.weights.insert(scratch.path().join("model.safetensors"));
    fs::write(path, safetensors::serialize(views, None).unwrap()).unwrap();
    fingerprint(&checkpoint)
}

/// Exports a copy of the variant with one of its text files changed.
fn with_text(
    variant: &str,
    file: &str,
    change: impl Fn(String) -> String,
) -> Result<String, String> {
    let copy = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(folder(variant)).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
    }
    let path = copy.path().join(file);
    fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
    fingerprint(&Checkpoint::folder(copy.path()))
}

fn original(variant: &str) -> Result<String, String> {
    Ok(fingerprint(&Checkpoint::folder(folder(variant))).unwrap())
}

#[test]
fn the_same_checkpoint_gives_the_same_bytes() {
    let scratch = tempfile::tempdir().unwrap();
    let [first, second] = ["a", "b"].map(|name| {
        export(
            &Checkpoint::folder(folder("bert-gat")),
            Precision::Int8,
            &scratch.path().join(name),
        )
        .unwrap();
        fs::read(scratch.path().join(name)).unwrap()
    });
    assert!(first == second);
}

#[test]
fn the_fingerprint_follows_weights_and_labels() {
    let weight = with_tensors("cnn-gcn", |tensors| tensors.get_mut("fc1.bias").unwrap().1[1] ^= 1);
    let label = with_text("cnn-gcn", "rel2id.json", |json| json.replace("NA", "none"));
    assert_ne!(weight.unwrap(), original("cnn-gcn").unwrap());
    assert_ne!(label.unwrap(), original("cnn-gcn").unwrap());
}

#[test]
fn older_tensor_names_give_the_same_model() {
    let older = with_tensors("bert-gat", |tensors| {
        for (name, tensor) in std::mem::take(tensors) {
            let name = name
                .replace("LayerNorm.weight", "LayerNorm.gamma")
                .replace("LayerNorm.bias", "LayerNorm.beta");
            tensors.insert(name.replace(".lin.", ".lin_src."), tensor.clone());
            tensors.insert(name.replace(".lin.", ".lin_dst."), tensor);
        }
        tensors
            .insert("sent_encoder.bert.embeddings.position_ids".into(), (vec![1, 2], vec![0; 8]));
    });
    assert_eq!(older, original("bert-gat"));
}

#[test]
fn a_tensor_at_fault_is_named() {
    let fault = |change: &dyn Fn(&mut Tensors), message: &str| {
        let error = with_tensors("pcnn-sage", change).unwrap_err();
        assert!(error.ends_with(message), "{error}");
    };
    fault(
        &|t| drop(t.remove("graph_encoder.encoder.1.lin_r.weight")),
        "graph_encoder.encoder.1.lin_r.weight is missing",
    );
    fault(
        &|t| t.get_mut("fc2.weight").unwrap().0.reverse(),
        "fc2.weight has the shape [24, 20], and not [20, 24]",
    );
    fault(
        &|t| drop(t.insert("fc3.bias".into(), (vec![1], vec![0; 4]))),
        "unexpected tensors: fc3.bias",
    );
    fault(&|t| t.get_mut("fc1.bias").unwrap().1.fill(0xff), "fc1.bias holds NaN or infinity");
}

#[test]
fn a_label_or_setting_at_fault_is_named() {
    for (variant, file, from, to, message) in [
        (
            "cnn-gcn",
            "constraint_graph.json",
            "born_in",
            "born",
            "the relation \"born\" is not among",
        ),
        ("cnn-gcn", "type2id.json", "5", "7", "\"DATE\" has 7 and not 5"),
        (
            "cnn-gcn",
            "word2id.json",
            "79",
            "80",
            "word_embedding.weight has 80 rows, and 81 are needed",
        ),
        ("cnn-gcn", "config.yaml", ": GCN", ": GIN", "unknown variant `GIN`"),
        ("bert-gcn", "config.json", "\"bert\"", "\"roberta\"", "the encoder is a \"roberta\""),
    ] {
        let error = with_text(variant, file, |text| text.replace(from, to)).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn files_saved_on_windows_give_the_same_model() {
    for file in ["config.yaml", "config.json", "vocab.txt", "rel2id.json"] {
        let saved =
            with_text("bert-gcn", file, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
        assert_eq!(saved, original("bert-gcn"), "{file}");
    }
}
