//! The hard filter, which rules a relation out for types that its constraints do not list.

use crate::format::RULED_OUT;
use crate::{EntityType, Model, Options};

/// The type pairs of each relation but NA, or none if the filter is off.
#[derive(Clone, Copy)]
pub(super) struct Filter<'a>(Option<&'a [Vec<[usize; 2]>]>);

impl<'a> Filter<'a> {
    pub fn new(model: &'a Model, options: &Options) -> Self {
        Self(model.type_pairs().filter(|_| options.hard_filter))
    }

    pub fn allows(self, relation: usize, types: [EntityType; 2]) -> bool {
        let pairs = self.0.filter(|_| relation > 0);
        pairs.is_none_or(|pairs| pairs[relation - 1].contains(&types.map(EntityType::kind)))
    }

    /// Neither attends to a sentence for a relation that it cannot have, nor classes it as one.
    pub fn apply(self, row: &mut [f32], types: [EntityType; 2]) {
        let relations = if self.0.is_some() { row.len() / 2 } else { 0 };
        for relation in (0..relations).filter(|&relation| !self.allows(relation, types)) {
            row[relation] -= RULED_OUT;
            row[relations + relation] -= RULED_OUT;
        }
    }
}
