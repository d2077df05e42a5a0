//! A second model, which finds entities and types them for a scorer.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

use indexmap::IndexSet;

use crate::options::Purpose;
use crate::rrc::most_overlapping;
use crate::{
    Cancel, Config, Document, Entity, ErrorKind, Extraction, Model, Options, Result, TypedBy,
};

#[derive(Clone, Debug)]
pub(crate) enum Choice {
    /// Its opener, so that a program which never asks for it does not link it.
    BuiltIn(fn(&Config) -> Result<Model>),
    File(PathBuf),
}

/// The built-in extractor takes 100 MB, so it waits until an entity needs it.
pub(super) struct LazyTagger {
    config: Config,
    model: OnceLock<Result<Model>>,
}

impl LazyTagger {
    pub fn new(config: &Config) -> Self {
        Self { config: Config { gazetteer: None, ..config.clone() }, model: OnceLock::new() }
    }

    /// Tells at once of a wrong path, or of a tagger that can give none of several `types`.
    pub fn check_file(&self, types: &[String]) -> Result<()> {
        let Some(file @ Choice::File(_)) = &self.config.tagger else { return Ok(()) };
        let Tagger { model, kinds } = self.onto(self.open(file)?, types);
        if types.len() > 1 && kinds.iter().all(Option::is_none) {
            return Err(ErrorKind::Argument.error(format_args!(
                "none of the tagger's labels {:?} is among the model's types {types:?}; map them",
                model.types()
            )));
        }
        Ok(())
    }

    pub fn chosen_model(&self) -> Result<Option<&Model>> {
        self.config.tagger.as_ref().map(|choice| self.open(choice)).transpose()
    }

    pub fn finding_model(&self, has_gazetteer: bool) -> Result<Option<&Model>> {
        match self.config.tagger.is_some() || has_gazetteer {
            true => self.chosen_model(),
            false => self.open(&Choice::BuiltIn(Model::default_extractor)).map(Some),
        }
    }

    fn open(&self, choice: &Choice) -> Result<&Model> {
        let open = || {
            let config = Config { tagger: None, type_map: <_>::default(), ..self.config.clone() };
            let model = match choice {
                Choice::BuiltIn(open) => open(&config)?,
                Choice::File(path) => Model::open(path, &config)?,
            };
            model.extractor()?;
            Ok(model)
        };
        self.model.get_or_init(open).as_ref().map_err(|error| error.clone().about("the tagger"))
    }

    pub fn onto<'a>(&self, model: &'a Model, types: &[String]) -> Tagger<'a> {
        let kind = |label: &String| self.config.type_map.of_tagged(types, label).ok();
        Tagger { model, kinds: model.types().iter().map(kind).collect() }
    }
}

pub(crate) struct Tagger<'a> {
    pub model: &'a Model,
    /// The type that each of its labels means.
    kinds: Vec<Option<usize>>,
}

impl Tagger<'_> {
    /// The type that it gives an entity which it has read.
    pub fn kind(&self, entity: &Entity) -> Option<usize> {
        self.kinds[entity.kind].filter(|_| entity.typed_by == TypedBy::Tagger)
    }

    /// Spans count bytes.
    pub fn read(
        &self,
        documents: &[Document<'_>],
        purpose: Purpose,
        cancel: &Cancel,
    ) -> Result<Vec<Result<Extraction>>> {
        let mut options = Options::default();
        options.cancel(cancel).purpose = purpose;
        if let Purpose::Facts { threshold } = purpose {
            options.threshold(threshold);
        }
        self.model.extract_batch(documents, &options)
    }

    /// The type that it gives each span of a sentence. A sentence is read once.
    pub fn kinds_at(
        &self,
        places: &[(&str, Range<usize>)],
        cancel: &Cancel,
    ) -> Result<Vec<Option<usize>>> {
        let sentences: IndexSet<_> = places.iter().map(|&(sentence, _)| sentence).collect();
        let documents: Vec<_> = sentences.iter().map(|&sentence| Document::new(sentence)).collect();
        let found = self.read(&documents, Purpose::Types, cancel)?;
        let kind = |(sentence, span): &(&str, Range<usize>)| {
            let entities = &found[sentences.get_index_of(sentence)?].as_ref().ok()?.entities;
            self.kind(&entities[most_overlapping(entities, |entity| &entity.span, span)?])
        };
        Ok(places.iter().map(kind).collect())
    }
}
