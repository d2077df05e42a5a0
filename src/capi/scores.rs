//! Scoring a batch of instances.

use std::ffi::c_char;

use super::error::Outcomes;
use super::guard::{guard, guard_free, guard_new, guard_value};
use super::model::type_named_by;
use super::pointers::{array, lend, parts, required, span};
use super::{
    RELATA_NONE, relata_entity_type, relata_error, relata_model, relata_options, relata_status,
};
use crate::text::checked_text;
use crate::{Bags, ErrorKind, Instance, Mention, Model, Place, Result, ScoredBag};

/// An entity in an instance.
#[repr(C)]
pub struct relata_mention {
    /// The index of the string that is its id. With RELATA_NONE it has the gazetteer's, or else
    /// its name is its id.
    pub id: u32,
    /// The index of a string to find in the sentence, or RELATA_NONE to use `start` and `end`.
    pub name: u32,
    /// Where it starts, from the start of its sentence.
    pub start: u32,
    /// Just past its end.
    pub end: u32,
    /// The index of its type, or RELATA_NONE to have it looked up.
    pub type_index: u32,
}

/// A sentence that names two entities.
#[repr(C)]
pub struct relata_instance {
    /// The index of the string that is the sentence. Instances may share one.
    pub sentence: u32,
    /// The subject.
    pub head: relata_mention,
    /// The object.
    pub tail: relata_mention,
}

/// The instances of one ordered pair of entity ids.
#[repr(C)]
pub struct relata_bag {
    /// Where the subject's id starts in relata_scores_ids.
    pub head_start: u64,
    /// Just past its end.
    pub head_end: u64,
    /// Where the object's id starts in relata_scores_ids.
    pub tail_start: u64,
    /// Just past its end.
    pub tail_end: u64,
    /// The number of its instances.
    pub sentences: u64,
    /// An index into relata_scores_evidence.
    pub first_evidence: u64,
    /// The number of its evidence records.
    pub evidence_count: u64,
}

/// A sentence that carried a relation's score.
#[repr(C)]
pub struct relata_evidence {
    /// The index of the instance.
    pub instance: u64,
    /// The index of the relation.
    pub relation: u32,
    /// The instance's share of its bag's attention for that relation.
    pub weight: f32,
}

/// The result of scoring a batch. One thread at a time may use it. Each call that is given it
/// replaces its contents and reuses its memory, which ends the life of the arrays it returned.
#[derive(Default)]
pub struct relata_scores {
    outcomes: Outcomes,
    bags: Vec<relata_bag>,
    ids: Vec<u8>,
    types: Vec<relata_entity_type>,
    values: Vec<f32>,
    evidence: Vec<relata_evidence>,
}

impl relata_scores {
    fn clear(&mut self) {
        self.outcomes.reset(0);
        self.bags.clear();
        self.ids.clear();
        self.types.clear();
        self.values.clear();
        self.evidence.clear();
    }

    fn fill(
        &mut self,
        model: &relata_model,
        strings: &[&[u8]],
        instances: &[relata_instance],
        options: Option<&relata_options>,
    ) -> Result<()> {
        let mut bags = model.inner.bags(&relata_options::or_defaults(options))?;
        add_instances(&mut bags, strings, instances, 0, &mut self.outcomes)?;
        bags.scores().try_for_each(|bag| bag.map(|bag| self.push(&bag)))
    }

    fn push(&mut self, bag: &ScoredBag) {
        let head_start = self.ids.len() as u64;
        let head_end = head_start + bag.head.len() as u64;
        self.bags.push(relata_bag {
            head_start,
            head_end,
            tail_start: head_end,
            tail_end: head_end + bag.tail.len() as u64,
            sentences: bag.sentences,
            first_evidence: self.evidence.len() as u64,
            evidence_count: bag.evidence.len() as u64,
        });
        self.ids.extend(bag.head.bytes().chain(bag.tail.bytes()));
        self.types.extend(bag.types.map(relata_entity_type::from));
        self.values.extend(&bag.scores);
        self.evidence.extend(bag.evidence.iter().map(|sentence| relata_evidence {
            instance: sentence.source,
            relation: sentence.relation as u32,
            weight: sentence.weight,
        }));
    }
}

pub(super) fn add_instances(
    bags: &mut Bags,
    strings: &[&[u8]],
    instances: &[relata_instance],
    first_number: u64,
    outcomes: &mut Outcomes,
) -> Result<()> {
    outcomes.reset(instances.len());
    let (model, mut readable) = (bags.model().clone(), Vec::with_capacity(instances.len()));
    for (index, instance) in instances.iter().enumerate() {
        match instance.read(&model, strings, first_number.wrapping_add(index as u64)) {
            Ok(instance) => readable.push(instance),
            Err(error) => outcomes.fail(index, &error),
        }
    }
    for (number, error) in bags.add(&readable)? {
        outcomes.fail(number.wrapping_sub(first_number) as usize, &error);
    }
    Ok(())
}

impl relata_instance {
    fn read<'a>(
        &self,
        model: &'a Model,
        strings: &[&'a [u8]],
        source: u64,
    ) -> Result<Instance<'a>> {
        let string = |index: u32| {
            let missing = || ErrorKind::Input.error(format_args!("there is no string {index}"));
            checked_text(strings.get(index as usize).ok_or_else(missing)?)
                .map_err(|error| error.about(format_args!("string {index}")))
        };
        let optional = |index| (index != RELATA_NONE).then(|| string(index)).transpose();
        let mention = |mention: &relata_mention| {
            Ok(Mention {
                place: optional(mention.name)?
                    .map_or(Place::Span(span(mention.start, mention.end)), Place::Name),
                id: optional(mention.id)?,
                kind: type_named_by(model, mention.type_index),
            })
        };
        Ok(Instance {
            text: string(self.sentence)?,
            head: mention(&self.head)?,
            tail: mention(&self.tail)?,
            source,
        })
    }
}

/// Groups instances by their pair of entity ids, and scores each bag. Needs a CGRE model.
///
/// Instances refer to `count` strings: string i is the UTF-8 from `text + offsets[i]` up to
/// `text + offsets[i + 1]`. A bad instance gets its own status and is left out, and the call still
/// succeeds. If the call fails, `result` is left empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_score(
    model: Option<&relata_model>,
    text: *const c_char,
    text_size: usize,
    offsets: *const u64,
    count: usize,
    instances: *const relata_instance,
    instance_count: usize,
    options: Option<&relata_options>,
    result: Option<&mut relata_scores>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let result = required(result, "result")?;
            result.clear();
            let strings =
                parts(array(text.cast::<u8>(), text_size, "text")?, offsets, count, "offsets")?;
            let instances = array(instances, instance_count, "instances")?;
            result
                .fill(required(model, "model")?, &strings, instances, options)
                .inspect_err(|_| result.clear())
        })
    }
}

/// An empty result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_scores_new() -> Option<Box<relata_scores>> {
    guard_new()
}

/// The status of each instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_scores_statuses(
    result: Option<&relata_scores>,
    count: *mut usize,
) -> *const relata_status {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.outcomes.statuses[..]), count) }
}

/// Why an instance was left out, or NULL if it was not.
#[unsafe(no_mangle)]
pub extern "C" fn relata_scores_message(
    result: Option<&relata_scores>,
    instance: usize,
) -> *const c_char {
    guard_value(|| result?.outcomes.message(instance))
}

/// The bags, in the order that they first appear.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_scores_bags(
    result: Option<&relata_scores>,
    count: *mut usize,
) -> *const relata_bag {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.bags[..]), count) }
}

/// The bytes of the bags' entity ids, with no NULs between them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_scores_ids(
    result: Option<&relata_scores>,
    count: *mut usize,
) -> *const c_char {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.ids[..]), count) }.cast()
}

/// Bag b's subject has the type at `2 * b`, and its object the next: those of the sentence that
/// its best relation weighs most.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_scores_types(
    result: Option<&relata_scores>,
    count: *mut usize,
) -> *const relata_entity_type {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.types[..]), count) }
}

/// Bag b's score for relation r is at `b * relata_model_relation_count(model) + r`. A bag's scores
/// do not sum to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_scores_values(
    result: Option<&relata_scores>,
    count: *mut usize,
) -> *const f32 {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.values[..]), count) }
}

/// The evidence of all bags. A bag has it for its best wanted relation other than NA, then for any
/// others above the threshold: up to three sentences each, the heaviest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_scores_evidence(
    result: Option<&relata_scores>,
    count: *mut usize,
) -> *const relata_evidence {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.evidence[..]), count) }
}

/// Frees a result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_scores_free(result: Option<Box<relata_scores>>) {
    guard_free(result);
}
