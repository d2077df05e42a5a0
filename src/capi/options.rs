//! What can differ from one call to the next.

use std::borrow::Cow;
use std::ffi::c_char;

use super::guard::{guard, guard_free, guard_new, guard_value};
use super::pointers::{self, required};
use super::{relata_error, relata_status};
use crate::{Cancel, ErrorKind, Offsets, Options, Result};

/// Spans count bytes of UTF-8.
pub const RELATA_OFFSETS_BYTES: u32 = 0;
/// Spans count UTF-16 code units, as Java does.
pub const RELATA_OFFSETS_UTF16: u32 = 1;

/// The options of a call. Threads may share it once it is set up.
#[derive(Default)]
pub struct relata_options(Options);

/// Stops calls. Any thread may trigger it at any time, and options that hold it may outlive it.
#[derive(Default)]
pub struct relata_cancel(Cancel);

impl relata_options {
    pub(super) fn or_defaults(options: Option<&Self>) -> Cow<'_, Options> {
        options.map_or_else(Cow::default, |options| Cow::Borrowed(&options.0))
    }
}

/// # Safety
/// As for [`guard`].
unsafe fn set(
    options: Option<&mut relata_options>,
    error: *mut *mut relata_error,
    change: impl FnOnce(&mut Options) -> Result<&mut Options>,
) -> relata_status {
    // SAFETY: the caller's promise.
    unsafe { guard(error, || change(&mut required(options, "options")?.0).map(drop)) }
}

/// Options with the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn relata_options_new() -> Option<Box<relata_options>> {
    guard_new()
}

/// Reports what scores above `threshold`, from 0 to 1, in place of the model's own threshold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_options_set_threshold(
    options: Option<&mut relata_options>,
    threshold: f32,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(options, error, |options| Ok(options.threshold(threshold))) }
}

/// Adds a relation to those wanted. With none added, all are. One that the model lacks fails the
/// call that uses these options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_options_add_relation(
    options: Option<&mut relata_options>,
    name: *const c_char,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(options, error, |options| Ok(options.relation(pointers::string(name, "name")?))) }
}

/// The unit of spans, given and returned: RELATA_OFFSETS_BYTES (the default) or
/// RELATA_OFFSETS_UTF16. The `offsets` of a batch always count bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_options_set_offsets(
    options: Option<&mut relata_options>,
    unit: u32,
    error: *mut *mut relata_error,
) -> relata_status {
    let unit = match unit {
        RELATA_OFFSETS_BYTES => Ok(Offsets::Bytes),
        RELATA_OFFSETS_UTF16 => Ok(Offsets::Utf16),
        other => Err(ErrorKind::Argument.error(format_args!("{other} is not a unit of offsets"))),
    };
    // SAFETY: the header's rules.
    unsafe { set(options, error, |options| Ok(options.offsets(unit?))) }
}

/// Unless `is_on` is 0, has a scorer rule a relation out for a pair of types that its constraints
/// do not list. For bags of instances, set it both to add them and to rank them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_options_set_hard_filter(
    options: Option<&mut relata_options>,
    is_on: u32,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(options, error, |options| Ok(options.hard_filter(is_on != 0))) }
}

/// Lets `cancel` stop the calls that use these options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_options_set_cancel(
    options: Option<&mut relata_options>,
    cancel: Option<&relata_cancel>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(options, error, |options| Ok(options.cancel(&required(cancel, "cancel")?.0))) }
}

/// Frees options.
#[unsafe(no_mangle)]
pub extern "C" fn relata_options_free(options: Option<Box<relata_options>>) {
    guard_free(options);
}

/// A token that has not been triggered.
#[unsafe(no_mangle)]
pub extern "C" fn relata_cancel_new() -> Option<Box<relata_cancel>> {
    guard_new()
}

/// Makes every call that holds the token fail with RELATA_ERROR_CANCELLED, now and later.
#[unsafe(no_mangle)]
pub extern "C" fn relata_cancel_trigger(cancel: Option<&relata_cancel>) {
    guard_value(|| cancel.map(|cancel| cancel.0.trigger()));
}

/// Frees a token.
#[unsafe(no_mangle)]
pub extern "C" fn relata_cancel_free(cancel: Option<Box<relata_cancel>>) {
    guard_free(cancel);
}
