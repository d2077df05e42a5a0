//! Callers that share an accelerator's batches get what the CPU gives each of them.

use std::thread;

use relata::format::Precision;
use relata::{Config, Device, Document, Model, Options};

use crate::support::{assert_near, exported_file, instances, read, replaced, scores};

fn on_cpu_and(device: Device, file: &[u8]) -> [Model; 2] {
    [Device::Cpu, device].map(|own| Model::from_bytes(file, Config::default().device(own)).unwrap())
}

fn extractors(device: Device) {
    let texts = read("rrc-wiki/texts.txt");
    let long = texts.repeat(3);
    let texts: Vec<_> = texts.lines().chain(["", &long]).map(Document::new).collect();
    let file = exported_file("rrc-tiny", Precision::F32);
    let of_tokens = replaced(&file, "manifest.json", "\"entities\"", "\"tokens\"");
    for file in [replaced(&of_tokens, "manifest.json", "\"LOC\"", "\"ENTITY\""), file] {
        let [cpu, gpu] = &on_cpu_and(device, &file);
        let call = |caller: usize| {
            let mut options = Options::default();
            options.threshold([0.0, 0.5, 0.6, 0.7][caller % 4]);
            let own = &texts[caller % texts.len()..];
            let [due, found] = [cpu, gpu].map(|model| model.extract_batch(own, &options).unwrap());
            let [due, found] = [due, found].map(|all| {
                let triples = all.into_iter().flat_map(|own| own.unwrap().triples);
                triples
                    .map(|t| ((t.subject, t.relation, t.object), t.score))
                    .unzip::<_, _, Vec<_>, Vec<_>>()
            });
            assert_eq!(found.0, due.0);
            assert_near(&found.1, &due.1, 1e-4);
        };
        thread::scope(|scope| (0..12).for_each(|caller| _ = scope.spawn(move || call(caller))));
    }
}

fn scorers(device: Device) {
    let instances = instances();
    for checkpoint in ["cgre/pcnn-gcn", "cgre/cnn-gat", "cgre/bert-sage"] {
        let [cpu, gpu] = &on_cpu_and(device, &exported_file(checkpoint, Precision::F32));
        thread::scope(|scope| {
            for own in instances.chunks(2) {
                scope.spawn(|| assert_near(&scores(gpu, own), &scores(cpu, own), 1e-4));
            }
        });
    }
}

mod webgpu {
    #[test]
    #[ignore = "needs the WebGPU plugin and a Vulkan driver"]
    fn concurrent_callers_get_their_own_results() {
        super::extractors(relata::Device::WebGpu);
        super::scorers(relata::Device::WebGpu);
    }
}

mod cuda {
    #[test]
    #[ignore = "needs an NVIDIA GPU"]
    fn concurrent_callers_get_their_own_results() {
        super::extractors(relata::Device::Cuda(0));
        super::scorers(relata::Device::Cuda(0));
    }
}
