//! Gives an entity its type: the caller's, else the gazetteer's, else a tagger's, else the model's
//! "other" type.

mod gazetteer;
mod labels;
mod tagger;

use std::sync::Arc;

pub use gazetteer::{Gazetteer, ListedName};
pub(crate) use labels::{TypeMap, is_company, is_person, type_named};
use serde::{Deserialize, Serialize};
use tagger::LazyTagger;
pub(crate) use tagger::{Choice, Tagger};

use crate::options::find_label;
use crate::{Config, ErrorKind, Result};

/// Where an entity's type came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TypedBy {
    /// It was given with the entity.
    Caller,
    /// The gazetteer lists the entity's name.
    Gazetteer,
    /// A tagger read it from the text.
    Tagger,
    /// Nothing typed the entity, so it has the model's "other" type.
    Other,
}

/// An entity's type, and where that came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntityType {
    kind: u16,
    typed_by: TypedBy,
}

impl EntityType {
    pub(crate) const MOST: usize = u16::MAX as usize;

    pub(crate) fn new(kind: usize, typed_by: TypedBy) -> Self {
        Self { kind: kind as u16, typed_by }
    }

    /// An index into [`Model::types`](crate::Model::types).
    pub fn kind(self) -> usize {
        self.kind.into()
    }

    /// Where it came from.
    pub fn typed_by(self) -> TypedBy {
        self.typed_by
    }
}

/// A list of types, and the ways to find an entity's.
pub struct Typing {
    types: Vec<String>,
    other: Option<usize>,
    /// With the model's id for each of the gazetteer's types.
    gazetteer: Option<(Arc<Gazetteer>, Vec<usize>)>,
    tagger: LazyTagger,
}

impl Typing {
    pub(crate) fn new(types: Vec<String>, other: Option<&str>, config: &Config) -> Result<Self> {
        Self::with_tagger(types, other, config, LazyTagger::new(config))
    }

    /// For use without a model. Its types are `other`, the gazetteer's and the tagger's.
    pub fn of_sources(other: &str, config: &Config) -> Result<Self> {
        let tagger = LazyTagger::new(config);
        let mut types = vec![other.to_owned()];
        let listed = config.gazetteer.iter().flat_map(|gazetteer| gazetteer.types());
        config.type_map.extend_types(&mut types, listed, TypeMap::of_listed);
        if let Some(model) = tagger.finding_model(config.gazetteer.is_some())? {
            let labels = model.types().iter().map(String::as_str);
            config.type_map.extend_types(&mut types, labels, TypeMap::of_tagged);
        }
        Self::with_tagger(types, Some(other), config, tagger)
    }

    fn with_tagger(
        types: Vec<String>,
        other: Option<&str>,
        config: &Config,
        tagger: LazyTagger,
    ) -> Result<Self> {
        config.type_map.check(&types)?;
        let id = |label: &str| {
            let hinted =
                |error| ErrorKind::Input.error(format_args!("{error}; map it to one of them"));
            config.type_map.of_listed(&types, label).map_err(hinted)
        };
        let ids = |table: &Gazetteer| table.type_ids_by(id);
        let gazetteer = config.gazetteer.as_ref().map(|table| Ok((table.clone(), ids(table)?)));
        let gazetteer = gazetteer.transpose()?;
        let other = types.iter().position(|name| Some(name.as_str()) == other);
        tagger.check_file(&types)?;
        Ok(Self { types, other, gazetteer, tagger })
    }

    /// The types' names, by id.
    pub fn types(&self) -> &[String] {
        &self.types
    }

    pub(crate) fn gazetteer(&self) -> Option<&Gazetteer> {
        Some(&self.gazetteer.as_ref()?.0)
    }

    /// The tagger that types callers' entities, if one was chosen.
    pub(crate) fn tagger(&self) -> Result<Option<Tagger<'_>>> {
        Ok(self.tagger.chosen_model()?.map(|model| self.tagger.onto(model, &self.types)))
    }

    /// The tagger that finds the mentions of documents. With neither a chosen one nor a gazetteer,
    /// that is the built-in extractor.
    pub(crate) fn finding_tagger(&self) -> Result<Option<Tagger<'_>>> {
        let model = self.tagger.finding_model(self.gazetteer.is_some())?;
        Ok(model.map(|model| self.tagger.onto(model, &self.types)))
    }

    /// The type that the caller or the gazetteer gives, else `tagged`. Where the gazetteer lists
    /// several, `tagged` chooses among them.
    pub(crate) fn look_up(
        &self,
        name: &str,
        given: Option<&str>,
        tagged: Option<usize>,
    ) -> Result<Option<EntityType>> {
        if let Some(given) = given {
            let kind = find_label(&self.types, "type", given)?;
            return Ok(Some(EntityType::new(kind, TypedBy::Caller)));
        }
        let listed = self.gazetteer.as_ref().and_then(|(table, ids)| {
            table.kinds_of(name).map(|kind| ids[kind]).min_by_key(|&kind| Some(kind) != tagged)
        });
        let listed = listed.map(|kind| EntityType::new(kind, TypedBy::Gazetteer));
        Ok(listed.or(tagged.map(|kind| EntityType::new(kind, TypedBy::Tagger))))
    }

    /// The type of `name` when nothing has typed it.
    pub(crate) fn other(&self, name: &str) -> Result<EntityType> {
        self.other.map(|kind| EntityType::new(kind, TypedBy::Other)).ok_or_else(|| {
            ErrorKind::Input.error(format_args!(
                "{name:?} has no type, and the model has no \"other\" type to give it"
            ))
        })
    }

    /// The one id that the gazetteer gives a name, in its normal form, of this type.
    pub(crate) fn id_of(&self, name: &str, kind: &str) -> Option<String> {
        let (table, ids) = self.gazetteer.as_ref()?;
        table.id_of(name, |listed| self.types[ids[listed]] == kind)
    }

    pub(crate) fn has_ids(&self) -> bool {
        self.gazetteer().is_some_and(Gazetteer::has_ids)
    }
}
