//! How a text's triples share their entities (Zeng et al. 2018).

use itertools::Itertools;

/// A text may be both EPO and SEO. One without triples is none of the three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlap {
    /// No entity is in two places.
    pub normal: bool,
    /// Entity pair overlap: two triples have the same subject and the same object.
    pub epo: bool,
    /// Single entity overlap: an entity is in two places among the distinct pairs.
    pub seo: bool,
}

impl Overlap {
    /// Of each distinct triple's subject and object.
    pub(super) fn of(pairs: &[[usize; 2]]) -> Self {
        let epo = !pairs.iter().all_unique();
        let seo = !pairs.iter().unique().flatten().all_unique();
        Self { normal: !(pairs.is_empty() || epo || seo), epo, seo }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_are_classed_by_what_their_triples_share() {
        let class = |pairs: &[[usize; 2]]| {
            let Overlap { normal, epo, seo } = Overlap::of(pairs);
            [normal, epo, seo]
        };
        assert_eq!(class(&[]), [false; 3]);
        assert_eq!(class(&[[0, 1], [2, 3]]), [true, false, false]);
        assert_eq!(class(&[[0, 1], [0, 1]]), [false, true, false]);
        assert_eq!(class(&[[0, 1], [1, 2]]), [false, false, true]);
        assert_eq!(class(&[[0, 1], [0, 1], [0, 2]]), [false, true, true]);
    }
}
