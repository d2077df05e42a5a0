//! An open model: the entry point of every job.

mod batching;
mod config;
mod defaults;
mod file;
pub mod format;
mod loader;
mod queue;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use batching::ample_bytes;
pub(crate) use batching::{Batching, Sequence, bert_inputs, padded};
pub use config::Config;
#[cfg(feature = "default-models")]
pub use defaults::DEFAULT_EXTRACTOR;
pub use file::ModelFile;
pub(crate) use file::damaged;
use format::{Architecture, Manifest};
pub(crate) use loader::Loader;
pub(crate) use queue::Queue;

use crate::cgre::Scorer;
use crate::rrc::Extractor;
use crate::runtime::{Placement, Runtime};
use crate::typing::Typing;
use crate::workers::{Workers, on_own_thread};
use crate::{
    Bags, Device, Document, ErrorKind, Extraction, Gazetteer, GivenEntity, Instance, Mention,
    Options, Place, Result, Scores, Term, Wanted, search,
};

/// An open model. Any number of threads may call it at once, and clones share its weights.
#[derive(Clone)]
pub struct Model(Arc<Shared>);

struct Shared {
    manifest: Manifest,
    job: Job,
    device: Device,
    runtime: &'static Runtime,
    typing: Arc<Typing>,
    workers: Workers,
}

enum Job {
    Extract(Extractor),
    Score(Scorer),
}

impl Model {
    /// Opens a `.relata` file.
    pub fn open(path: impl AsRef<Path>, config: &Config) -> Result<Self> {
        let path = path.as_ref();
        on_own_thread(|| {
            let about = |error: crate::Error| error.about(path.display());
            let bytes = file::read(path).map_err(about)?;
            Self::load(ModelFile::parse(&bytes).map_err(about)?, config)
        })
    }

    /// Opens a `.relata` file that is in memory. The bytes are not needed afterwards.
    pub fn from_bytes(bytes: &[u8], config: &Config) -> Result<Self> {
        on_own_thread(|| Self::load(ModelFile::parse(bytes)?, config))
    }

    fn load(file: ModelFile<'_>, config: &Config) -> Result<Self> {
        let workers = Workers::new(config.threads)?;
        let typing = Arc::new(typing(&file, config.clone())?);
        let runtime = Runtime::get(config)?;
        let load_on = |device| {
            let job = Job::load(&Loader { file: &file, runtime, device })?;
            let (manifest, typing) = (file.manifest.clone(), typing.clone());
            let model = Self(Arc::new(Shared { manifest, job, device, runtime, typing, workers }));
            if device != Device::Cpu {
                model.try_every_graph().map_err(|cause| device.unavailable(cause))?;
            }
            Ok(model)
        };
        match config.device {
            Device::Auto => Device::TRIED_BY_AUTO
                .into_iter()
                .find_map(|device| load_on(device).inspect_err(|why| log::info!("{why}")).ok())
                .map_or_else(|| load_on(Device::Cpu), Ok),
            named => load_on(named),
        }
    }

    /// A provider can load a graph that it cannot run, as CUDA's does without cuDNN.
    fn try_every_graph(&self) -> Result<()> {
        let (text, kind, options) = ("a b", Some(&*self.types()[0]), Options::default());
        let spans = [0..1, 2..3];
        match self.0.job {
            Job::Extract(_) => {
                let entities = spans.map(|span| GivenEntity { span, kind });
                self.extract(Document::new(text).with_entities(&entities), &options).map(drop)
            }
            Job::Score(_) => {
                let [head, tail] = spans.map(|s| Mention { place: Place::Span(s), id: None, kind });
                self.score(&[Instance { text, head, tail, source: 0 }], &options).map(drop)
            }
        }
    }

    /// The names of the relations, by id.
    pub fn relations(&self) -> &[String] {
        &self.0.manifest.relations
    }

    /// The names of the entity types, by id.
    pub fn types(&self) -> &[String] {
        &self.0.manifest.types
    }

    /// Changes whenever the model does. An index made with another fingerprint is stale.
    pub fn fingerprint(&self) -> &str {
        &self.0.manifest.fingerprint
    }

    /// The threshold that calls use unless they set their own.
    pub fn threshold(&self) -> f32 {
        self.0.manifest.threshold
    }

    /// Where the model runs. For [`Device::Auto`], this is what was chosen.
    pub fn device(&self) -> Device {
        self.0.device
    }

    /// The number of worker threads.
    pub fn threads(&self) -> usize {
        self.0.workers.threads()
    }

    /// The manifest, with the device, the placement of each graph's nodes, the thread count and the
    /// runtime in use, as a JSON object.
    pub fn info(&self) -> String {
        #[derive(serde::Serialize)]
        struct Info<'a> {
            #[serde(flatten)]
            manifest: Manifest,
            device: String,
            threads: usize,
            runtime: &'a str,
            runtime_path: &'a str,
            placement: BTreeMap<&'static str, Placement>,
        }
        let info = Info {
            manifest: Manifest { type_pairs: None, ..self.0.manifest.clone() },
            device: self.0.device.to_string(),
            threads: self.threads(),
            runtime: &self.0.runtime.version,
            runtime_path: &self.0.runtime.path.to_string_lossy(),
            placement: self.0.job.placement(),
        };
        serde_json::to_string(&info).expect("every key is a string")
    }

    /// Finds the entities and triples of one text, of any length. Needs an RRC model, or a tagger
    /// for the entities alone.
    pub fn extract<'a>(
        &self,
        document: impl Into<Document<'a>>,
        options: &Options,
    ) -> Result<Extraction> {
        self.extract_batch(&[document.into()], options)?.remove(0)
    }

    /// Like [`extract`](Self::extract), on all workers. A bad document fails alone.
    pub fn extract_batch(
        &self,
        documents: &[Document<'_>],
        options: &Options,
    ) -> Result<Vec<Result<Extraction>>> {
        self.extractor()?.extract(self, documents, options)
    }

    /// The terms to index `text` under, in the order that their evidence starts. `found` is what
    /// this model extracted from it with these `options`, less any triples that you took out.
    ///
    /// Each triple gives a term for each way to [ask](Self::query_term) for it, under every name
    /// that the text gives its entities, and under their ids. `ids` is empty, or has the caller's id
    /// for each of the entities; one without has the gazetteer's.
    pub fn index_terms(
        &self,
        text: &str,
        found: &Extraction,
        ids: &[Option<&str>],
        options: &Options,
    ) -> Result<Vec<Term>> {
        search::index_terms(self, text, found, ids, options.offsets)
    }

    /// The one term that finds the triples with this subject, relation and object. At least one of
    /// the three is needed, and a relation that the model lacks is an error.
    pub fn query_term(
        &self,
        subject: Wanted<'_>,
        relation: Option<&str>,
        object: Wanted<'_>,
    ) -> Result<String> {
        search::query_term(self, subject, relation, object)
    }

    /// Groups instances by their pair of entity ids, and scores each bag. Needs a CGRE model.
    pub fn score(&self, instances: &[Instance<'_>], options: &Options) -> Result<Scores> {
        let mut bags = self.bags(options)?;
        let rejected = bags.add(instances)?;
        Ok(Scores { bags: bags.scores().collect::<Result<_>>()?, rejected })
    }

    /// Starts an empty set of bags, to add documents or instances to. Needs a CGRE model.
    pub fn bags(&self, options: &Options) -> Result<Bags> {
        self.scorer()?;
        Bags::new(self.clone(), options)
    }

    /// How many of the words of `text` the model's vocabulary lacks, and how many there are in
    /// all. A large share means that the model was made for other text.
    pub fn unknown_words(&self, text: &str) -> Result<[usize; 2]> {
        match &self.0.job {
            Job::Extract(extractor) => extractor.unknown_words(text),
            Job::Score(scorer) => scorer.unknown_words(text),
        }
    }

    pub(crate) fn extractor(&self) -> Result<&Extractor> {
        match &self.0.job {
            Job::Extract(extractor) => Ok(extractor),
            Job::Score(_) => Err(self.wrong_kind("extract", "an RRC")),
        }
    }

    pub(crate) fn scorer(&self) -> Result<&Scorer> {
        match &self.0.job {
            Job::Score(scorer) => Ok(scorer),
            Job::Extract(_) => Err(self.wrong_kind("score", "a CGRE")),
        }
    }

    pub(crate) fn type_pairs(&self) -> Option<&[Vec<[usize; 2]>]> {
        self.0.manifest.type_pairs.as_deref()
    }

    pub(crate) fn typing(&self) -> &Typing {
        &self.0.typing
    }

    pub(crate) fn workers(&self) -> Workers {
        self.0.workers
    }

    fn wrong_kind(&self, job: &str, needed: &str) -> crate::Error {
        let name = &self.0.manifest.name;
        let is = match self.0.manifest.architecture {
            Architecture::Rrc(_) => "an RRC model, which extracts",
            Architecture::Cgre(_) => "a CGRE model, which scores",
            Architecture::Tagger(_) => "a tagger, which finds entities",
        };
        ErrorKind::Argument.error(format_args!("{name} is {is}; to {job}, open {needed} model"))
    }
}

fn typing(file: &ModelFile<'_>, mut config: Config) -> Result<Typing> {
    let Manifest { types, other_type, architecture, .. } = &file.manifest;
    if let (None, Ok(table)) = (&config.gazetteer, file.entry(format::GAZETTEER)) {
        config.gazetteer(Gazetteer::read(table).map_err(damaged)?);
    }
    // The other models are their own taggers.
    config.tagger.take_if(|_| !matches!(architecture, Architecture::Cgre(_)));
    Typing::new(types.clone(), other_type.as_deref(), &config)
}

impl Job {
    fn load(loader: &Loader<'_>) -> Result<Self> {
        Ok(match &loader.file.manifest.architecture {
            Architecture::Rrc(settings) => Self::Extract(Extractor::load(loader, settings)?),
            Architecture::Tagger(settings) => Self::Extract(Extractor::tagger(loader, settings)?),
            Architecture::Cgre(settings) => Self::Score(Scorer::load(loader, settings)?),
        })
    }

    fn placement(&self) -> BTreeMap<&'static str, Placement> {
        let graphs = match self {
            Self::Extract(extractor) => extractor.graphs(),
            Self::Score(scorer) => vec![("sentence", &scorer.graph)],
        };
        graphs.into_iter().filter_map(|(name, graph)| Some((name, graph.placement()?))).collect()
    }
}
