//! Entities' types, and where they came from.

use crate::{EntityType, TypedBy};

/// The type was given with the entity.
pub const RELATA_TYPED_BY_CALLER: u32 = 0;
/// The gazetteer lists the entity's name.
pub const RELATA_TYPED_BY_GAZETTEER: u32 = 1;
/// A tagger read the type from the text.
pub const RELATA_TYPED_BY_TAGGER: u32 = 2;
/// Nothing typed the entity, so it has the model's "other" type.
pub const RELATA_TYPED_BY_OTHER: u32 = 3;

/// An entity's type, and where that came from.
#[repr(C)]
pub struct relata_entity_type {
    /// The index of the type.
    pub type_index: u32,
    /// One of RELATA_TYPED_BY_*.
    pub typed_by: u32,
}

pub(super) fn typed_by(source: TypedBy) -> u32 {
    match source {
        TypedBy::Caller => RELATA_TYPED_BY_CALLER,
        TypedBy::Gazetteer => RELATA_TYPED_BY_GAZETTEER,
        TypedBy::Tagger => RELATA_TYPED_BY_TAGGER,
        TypedBy::Other => RELATA_TYPED_BY_OTHER,
    }
}

impl From<EntityType> for relata_entity_type {
    fn from(kind: EntityType) -> Self {
        Self { type_index: kind.kind() as u32, typed_by: typed_by(kind.typed_by()) }
    }
}
