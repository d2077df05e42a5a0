//! Turns C arguments into Rust values, and refuses those that are wrong in a way that shows.

use std::ffi::{CStr, CString, c_char};
use std::ops::Range;
use std::path::Path;

use crate::{Error, ErrorKind, Result};

fn null(name: &str) -> Error {
    ErrorKind::Argument.error(format_args!("the argument `{name}` is NULL"))
}

pub(super) fn required<T>(handle: Option<T>, name: &str) -> Result<T> {
    handle.ok_or_else(|| null(name))
}

/// # Safety
/// `first` is null or the first of `count` elements that last for `'a`.
pub(super) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        Ok(&[])
    } else if first.is_null() {
        Err(null(name))
    } else if !first.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        Err(ErrorKind::Argument
            .error(format_args!("`{name}` is misaligned, or its size is negative")))
    } else {
        // SAFETY: the caller's promise, and the checks above.
        Ok(unsafe { std::slice::from_raw_parts(first, count) })
    }
}

/// The `count` parts of `whole` that lie between `count + 1` offsets.
///
/// # Safety
/// As for [`array`], with `count + 1` offsets.
pub(super) unsafe fn parts<'a, T>(
    whole: &'a [T],
    offsets: *const u64,
    count: usize,
    name: &str,
) -> Result<Vec<&'a [T]>> {
    // SAFETY: the caller's promise.
    let offsets =
        unsafe { array(offsets, if count == 0 { 0 } else { count.saturating_add(1) }, name) }?;
    let part = |(index, ends): (usize, &[u64])| {
        let range = || Some(usize::try_from(ends[0]).ok()?..usize::try_from(ends[1]).ok()?);
        range().and_then(|range| whole.get(range)).ok_or_else(|| {
            let size = whole.len();
            ErrorKind::Argument.error(format_args!(
                "`{name}` must not fall or pass {size}, but item {index} is {}..{}",
                ends[0], ends[1]
            ))
        })
    };
    offsets.windows(2).enumerate().map(part).collect()
}

/// # Safety
/// `text` is null or ends in a NUL, and lasts for `'a`.
unsafe fn c_str<'a>(text: *const c_char, name: &str) -> Result<&'a CStr> {
    // SAFETY: the caller's promise.
    required((!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }), name)
}

/// # Safety
/// As for [`c_str`].
pub(super) unsafe fn string<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    let text = unsafe { c_str(text, name) }?.to_str();
    text.map_err(|_| ErrorKind::Argument.error(format_args!("the argument `{name}` is not UTF-8")))
}

/// # Safety
/// As for [`c_str`].
pub(super) unsafe fn path<'a>(path: *const c_char) -> Result<&'a Path> {
    #[cfg(unix)]
    // SAFETY: the caller's promise.
    let path: &std::ffi::OsStr =
        std::os::unix::ffi::OsStrExt::from_bytes(unsafe { c_str(path, "path") }?.to_bytes());
    #[cfg(not(unix))]
    // SAFETY: the caller's promise.
    let path = unsafe { string(path, "path") }?;
    Ok(Path::new(path))
}

pub(super) fn to_c_string(text: impl ToString) -> CString {
    CString::new(text.to_string().replace('\0', "\\0")).unwrap_or_default()
}

pub(super) fn span(start: u32, end: u32) -> Range<usize> {
    start as usize..end as usize
}

/// Hands out an array that a result owns. An absent result is an empty array.
///
/// # Safety
/// `count` is null or can be written to.
pub(super) unsafe fn lend<T>(items: Option<&[T]>, count: *mut usize) -> *const T {
    super::guard::guard_value(|| {
        if !count.is_null() {
            // SAFETY: the caller's promise.
            unsafe { count.write(items.map_or(0, <[T]>::len)) }
        }
        items.filter(|items| !items.is_empty()).map(<[T]>::as_ptr)
    })
}
