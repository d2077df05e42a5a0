//! Bags that grow, merge, and are saved.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::num::NonZero;

use super::error::Outcomes;
use super::guard::{guard, guard_free, guard_new, guard_value};
use super::pointers::{array, lend, parts, required};
use super::scores::add_instances;
use super::{relata_error, relata_instance, relata_model, relata_options, relata_status};
use crate::text::checked_text;
use crate::{Bags, Document, ErrorKind, Options, Result};

/// What is known of each ordered pair of entities. Its memory follows the number of pairs. One
/// thread at a time may use it, and it may outlive its model.
pub struct relata_bags(Bags);

/// What became of each document or instance of a batch. One thread at a time may use it. Each call
/// that is given it replaces its contents, which ends the life of the arrays it returned.
#[derive(Default)]
pub struct relata_report(Outcomes);

/// Saved bags, in parts. One thread at a time may use it. Each call that is given it replaces its
/// contents and reuses its memory, which ends the life of the arrays it returned.
#[derive(Default)]
pub struct relata_saved {
    bytes: Vec<u8>,
    offsets: Vec<u64>,
}

/// Each part has the model's labels, so far more would be a mistake that fills the memory.
const MOST_PARTS: u32 = 1 << 16;

impl relata_bags {
    pub(super) fn with<'a>(
        bags: Option<&'a mut Self>,
        options: Option<&relata_options>,
    ) -> Result<&'a mut Bags> {
        let bags = &mut required(bags, "bags")?.0;
        bags.set_options(&relata_options::or_defaults(options))?;
        Ok(bags)
    }
}

impl relata_report {
    /// It is left empty if `add` fails.
    fn of(report: Option<&mut Self>, add: impl FnOnce(&mut Outcomes) -> Result<()>) -> Result<()> {
        let outcomes = &mut required(report, "report")?.0;
        add(outcomes).inspect_err(|_| outcomes.reset(0))
    }
}

/// Starts empty bags. Needs a CGRE model. On failure `*bags` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_bags_new(
    model: Option<&relata_model>,
    bags: Option<&mut MaybeUninit<*mut relata_bags>>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let bags = required(bags, "bags")?.write(std::ptr::null_mut());
            let new = required(model, "model")?.inner.bags(&Options::default())?;
            *bags = Box::into_raw(Box::new(relata_bags(new)));
            Ok(())
        })
    }
}

/// Finds the entities of `count` raw documents, and adds each pair that shares a sentence. A
/// sentence that a bag already has counts once, so a call that failed can be repeated.
///
/// Document i is the UTF-8 from `text + offsets[i]` up to `text + offsets[i + 1]`, and `ids` and
/// `id_offsets` give its id in the same way. A bad document gets its own status in `report`, and
/// the call still succeeds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_bags_add_documents(
    bags: Option<&mut relata_bags>,
    text: *const c_char,
    text_size: usize,
    offsets: *const u64,
    count: usize,
    ids: *const c_char,
    ids_size: usize,
    id_offsets: *const u64,
    options: Option<&relata_options>,
    report: Option<&mut relata_report>,
    error: *mut *mut relata_error,
) -> relata_status {
    let add = |outcomes: &mut Outcomes| {
        // SAFETY: the header's rules.
        let (texts, ids) = unsafe {
            (
                parts(array(text.cast::<u8>(), text_size, "text")?, offsets, count, "offsets")?,
                parts(array(ids.cast::<u8>(), ids_size, "ids")?, id_offsets, count, "id_offsets")?,
            )
        };
        outcomes.reset(count);
        let (mut documents, mut indices) = (Vec::new(), Vec::new());
        for (index, (text, id)) in texts.into_iter().zip(ids).enumerate() {
            match checked_text(id) {
                Ok(id) => documents.push((id, Document::new(text))),
                Err(error) => outcomes.fail(index, &error.about("the id")),
            }
            indices.resize(documents.len(), index);
        }
        for (document, error) in relata_bags::with(bags, options)?.add_documents(&documents)? {
            outcomes.fail(indices[document], &error);
        }
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { guard(error, || relata_report::of(report, add)) }
}

/// Scores instances as relata_model_score does, and adds each to its bag. Every instance counts,
/// repeated or not. Evidence knows instance i by the number `first_number + i`. A bad instance gets
/// its own status in `report`. If the call itself fails, some may have been added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_bags_add_instances(
    bags: Option<&mut relata_bags>,
    text: *const c_char,
    text_size: usize,
    offsets: *const u64,
    count: usize,
    instances: *const relata_instance,
    instance_count: usize,
    first_number: u64,
    options: Option<&relata_options>,
    report: Option<&mut relata_report>,
    error: *mut *mut relata_error,
) -> relata_status {
    let add = |outcomes: &mut Outcomes| {
        // SAFETY: the header's rules.
        let (strings, instances) = unsafe {
            (
                parts(array(text.cast::<u8>(), text_size, "text")?, offsets, count, "offsets")?,
                array(instances, instance_count, "instances")?,
            )
        };
        add_instances(
            relata_bags::with(bags, options)?,
            &strings,
            instances,
            first_number,
            outcomes,
        )
    };
    // SAFETY: the header's rules.
    unsafe { guard(error, || relata_report::of(report, add)) }
}

/// Adds what `other` holds, as if its input had been added to `bags`. It must be of the same model,
/// and is not changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_bags_merge(
    bags: *mut relata_bags,
    other: *const relata_bags,
    options: Option<&relata_options>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules, and the two are not one.
    unsafe {
        guard(error, || {
            if !other.is_null() && std::ptr::eq(bags, other) {
                return Err(ErrorKind::Argument.error("bags cannot be merged with themselves"));
            }
            relata_bags::with(bags.as_mut(), options)?.merge(&required(other.as_ref(), "other")?.0)
        })
    }
}

/// Saves the bags in `parts` parts, from 1 to 65536, each of which relata_bags_load reads in this
/// release and every later one. A pair is in the same part whichever bags it is saved from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_bags_save(
    bags: Option<&relata_bags>,
    parts: u32,
    result: Option<&mut relata_saved>,
    error: *mut *mut relata_error,
) -> relata_status {
    let save = || {
        let relata_saved { bytes, offsets } = required(result, "result")?;
        bytes.clear();
        offsets.clear();
        let count =
            NonZero::new(parts as usize).filter(|_| parts <= MOST_PARTS).ok_or_else(|| {
                ErrorKind::Argument.error(format_args!("the parts must be from 1 to {MOST_PARTS}"))
            })?;
        let saved = required(bags, "bags")?.0.save_parts(count);
        offsets.push(0);
        for part in saved {
            bytes.extend(part);
            offsets.push(bytes.len() as u64);
        }
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { guard(error, save) }
}

/// Merges one saved part into `bags`. Bytes that are refused change nothing. Any model that has
/// their types and relations can load bags of documents; bags of instances need their own model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_bags_load(
    bags: Option<&mut relata_bags>,
    bytes: *const c_void,
    size: usize,
    options: Option<&relata_options>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || relata_bags::with(bags, options)?.load(array(bytes.cast(), size, "bytes")?))
    }
}

/// The number of ordered pairs of entities.
#[unsafe(no_mangle)]
pub extern "C" fn relata_bags_pair_count(bags: Option<&relata_bags>) -> u64 {
    guard_value(|| Some(bags?.0.len() as u64))
}

/// Frees bags.
#[unsafe(no_mangle)]
pub extern "C" fn relata_bags_free(bags: Option<Box<relata_bags>>) {
    guard_free(bags);
}

/// An empty report.
#[unsafe(no_mangle)]
pub extern "C" fn relata_report_new() -> Option<Box<relata_report>> {
    guard_new()
}

/// The status of each document or instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_report_statuses(
    report: Option<&relata_report>,
    count: *mut usize,
) -> *const relata_status {
    // SAFETY: the header's rules.
    unsafe { lend(report.map(|report| &report.0.statuses[..]), count) }
}

/// Why a document or an instance was left out, or NULL if it was not.
#[unsafe(no_mangle)]
pub extern "C" fn relata_report_message(
    report: Option<&relata_report>,
    item: usize,
) -> *const c_char {
    guard_value(|| report?.0.message(item))
}

/// Frees a report.
#[unsafe(no_mangle)]
pub extern "C" fn relata_report_free(report: Option<Box<relata_report>>) {
    guard_free(report);
}

/// An empty result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_saved_new() -> Option<Box<relata_saved>> {
    guard_new()
}

/// The bytes of all parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_saved_bytes(
    result: Option<&relata_saved>,
    count: *mut usize,
) -> *const u8 {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.bytes[..]), count) }
}

/// One more than there are parts. Part i is the bytes from offset i up to offset i + 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_saved_offsets(
    result: Option<&relata_saved>,
    count: *mut usize,
) -> *const u64 {
    // SAFETY: the header's rules.
    unsafe { lend(result.map(|result| &result.offsets[..]), count) }
}

/// Frees a result.
#[unsafe(no_mangle)]
pub extern "C" fn relata_saved_free(result: Option<Box<relata_saved>>) {
    guard_free(result);
}
