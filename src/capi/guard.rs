//! The one panic guard that every export runs behind.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::{relata_error, relata_status};
use crate::{ErrorKind, Result};

fn caught<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    static QUIET: Once = Once::new();
    // The default hook would print on the host's standard error.
    QUIET.call_once(|| panic::set_hook(Box::new(|panic| log::error!("{panic}"))));
    panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(ErrorKind::Internal.error(format_args!("a fault in relata: {cause}")))
    })
}

/// For an export that returns a status.
///
/// # Safety
/// `error` is null or can be written to.
pub(super) unsafe fn guard(
    error: *mut *mut relata_error,
    call: impl FnOnce() -> Result<()>,
) -> relata_status {
    let failure = caught(call).err().map(|failure| relata_error::new(&failure));
    let status = failure.as_ref().map_or(relata_status::RELATA_OK, relata_error::status);
    if !error.is_null() {
        // SAFETY: the caller's promise.
        unsafe { error.write(failure.map_or(std::ptr::null_mut(), |f| Box::into_raw(f.into()))) }
    }
    status
}

/// For an export that returns a value: it gives 0 or NULL if `call` gives nothing.
pub(super) fn guard_value<T: Default>(call: impl FnOnce() -> Option<T>) -> T {
    caught(|| Ok(call())).ok().flatten().unwrap_or_default()
}

pub(super) fn guard_new<T: Default>() -> Option<Box<T>> {
    guard_value(|| Some(Some(Box::default())))
}

pub(super) fn guard_free<T>(handle: Option<Box<T>>) {
    guard_value(|| handle.map(drop));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let number = 7;
        let error = caught::<()>(|| panic!("case {number}")).unwrap_err();
        drop(panic::take_hook());
        assert_eq!(error, ErrorKind::Internal.error("a fault in relata: case 7"));
    }
}
