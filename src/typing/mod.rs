//! Gives an entity its type: the caller's, else the gazetteer's, else the model's "other" type.

mod gazetteer;
mod ids;

use std::sync::Arc;

pub use gazetteer::Gazetteer;

use crate::format::Manifest;
use crate::options::find_label;
use crate::{ErrorKind, Result};

pub(crate) struct Typing {
    types: Vec<String>,
    /// With the model's id for each of the gazetteer's types.
    gazetteer: Option<(Arc<Gazetteer>, Vec<usize>)>,
    other: Option<usize>,
}

impl Typing {
    pub fn new(manifest: &Manifest, gazetteer: Option<Arc<Gazetteer>>) -> Result<Self> {
        let types = manifest.types.clone();
        let gazetteer = match gazetteer {
            Some(gazetteer) => Some((gazetteer.clone(), gazetteer.type_ids(&types)?)),
            None => None,
        };
        let other = types.iter().position(|name| Some(name) == manifest.other_type.as_ref());
        Ok(Self { types, gazetteer, other })
    }

    pub fn gazetteer(&self) -> Option<&Gazetteer> {
        Some(&self.gazetteer.as_ref()?.0)
    }

    pub fn type_of(&self, name: &str, given: Option<&str>) -> Result<usize> {
        if let Some(given) = given {
            return find_label(&self.types, "type", given);
        }
        let listed = self.gazetteer.as_ref().and_then(|(table, ids)| Some(ids[table.find(name)?]));
        listed.or(self.other).ok_or_else(|| {
            ErrorKind::Input.error(format_args!(
                "{name:?} has no type, and the model has no \"other\" type to give it"
            ))
        })
    }
}
