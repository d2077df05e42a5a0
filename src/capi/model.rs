//! Opening a model, and what it says about itself.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;

use super::guard::{guard, guard_free, guard_value};
use super::pointers::{self, required, to_c_string};
use super::{RELATA_NONE, relata_config, relata_error, relata_status};
use crate::options::find_label;
use crate::{Config, Model, Result};

/// An open model. Any number of threads may call it at once, over one copy of its weights. The
/// strings that it returns last as long as it does; results may outlive it.
pub struct relata_model {
    pub(super) inner: Model,
    relations: Vec<CString>,
    types: Vec<CString>,
    fingerprint: CString,
    info: CString,
}

/// An index out of range gives a name that is no type, which fails that record alone.
pub(super) fn type_named_by(model: &Model, index: u32) -> Option<&str> {
    let name = model.types().get(index as usize).map(String::as_str);
    (index != RELATA_NONE).then(|| name.unwrap_or("(an index past the model's types)"))
}

fn open(
    config: Option<&relata_config>,
    model: Option<&mut MaybeUninit<*mut relata_model>>,
    read: impl FnOnce(&Config) -> Result<Model>,
) -> Result<()> {
    let model = required(model, "model")?.write(std::ptr::null_mut());
    let inner = read(config.map_or(&Config::default(), |config| &config.0))?;
    *model = Box::into_raw(Box::new(relata_model {
        relations: inner.relations().iter().map(to_c_string).collect(),
        types: inner.types().iter().map(to_c_string).collect(),
        fingerprint: to_c_string(inner.fingerprint()),
        info: to_c_string(inner.info()),
        inner,
    }));
    Ok(())
}

/// Opens the built-in English extractor. On failure `*model` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_open_default_extractor(
    config: Option<&relata_config>,
    model: Option<&mut MaybeUninit<*mut relata_model>>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || open(config, model, Model::default_extractor)) }
}

/// Opens the built-in English scorer. On failure `*model` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_open_default_scorer(
    config: Option<&relata_config>,
    model: Option<&mut MaybeUninit<*mut relata_model>>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || open(config, model, Model::default_scorer)) }
}

/// Opens a .relata file. On failure `*model` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_open(
    path: *const c_char,
    config: Option<&relata_config>,
    model: Option<&mut MaybeUninit<*mut relata_model>>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || open(config, model, |c| Model::open(pointers::path(path)?, c))) }
}

/// Opens a .relata file that is in memory. The bytes are not needed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_open_memory(
    bytes: *const c_void,
    size: usize,
    config: Option<&relata_config>,
    model: Option<&mut MaybeUninit<*mut relata_model>>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe {
        let read = |c: &_| Model::from_bytes(pointers::array(bytes.cast(), size, "bytes")?, c);
        guard(error, || open(config, model, read))
    }
}

/// The number of relations. For a CGRE model, relation 0 is NA.
#[unsafe(no_mangle)]
pub extern "C" fn relata_model_relation_count(model: Option<&relata_model>) -> u32 {
    guard_value(|| Some(model?.relations.len() as u32))
}

/// A relation's name, or NULL if there is no such relation.
#[unsafe(no_mangle)]
pub extern "C" fn relata_model_relation_name(
    model: Option<&relata_model>,
    index: u32,
) -> *const c_char {
    guard_value(|| Some(model?.relations.get(index as usize)?.as_ptr()))
}

/// The number of entity types.
#[unsafe(no_mangle)]
pub extern "C" fn relata_model_type_count(model: Option<&relata_model>) -> u32 {
    guard_value(|| Some(model?.types.len() as u32))
}

/// A type's name, or NULL if there is no such type.
#[unsafe(no_mangle)]
pub extern "C" fn relata_model_type_name(
    model: Option<&relata_model>,
    index: u32,
) -> *const c_char {
    guard_value(|| Some(model?.types.get(index as usize)?.as_ptr()))
}

/// The index of the relation with this name. An unknown name is an error that lists the known ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_find_relation(
    model: Option<&relata_model>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { find(model.map(|model| model.inner.relations()), "relation", name, index, error) }
}

/// The index of the type with this name. An unknown name is an error that lists the known ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_model_find_type(
    model: Option<&relata_model>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { find(model.map(|model| model.inner.types()), "type", name, index, error) }
}

/// # Safety
/// As for [`guard`] and [`pointers::string`].
unsafe fn find(
    labels: Option<&[String]>,
    what: &str,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the caller's promise.
    unsafe {
        guard(error, || {
            let (labels, name) = (required(labels, "model")?, pointers::string(name, "name")?);
            required(index, "index")?.write(find_label(labels, what, name)? as u32);
            Ok(())
        })
    }
}

/// Changes whenever the model does. An index made with another fingerprint is stale.
#[unsafe(no_mangle)]
pub extern "C" fn relata_model_fingerprint(model: Option<&relata_model>) -> *const c_char {
    guard_value(|| Some(model?.fingerprint.as_ptr()))
}

/// The manifest, with the device, thread count and runtime in use, as a JSON object.
#[unsafe(no_mangle)]
pub extern "C" fn relata_model_info(model: Option<&relata_model>) -> *const c_char {
    guard_value(|| Some(model?.info.as_ptr()))
}

/// Frees a model. No call may be using it.
#[unsafe(no_mangle)]
pub extern "C" fn relata_model_free(model: Option<Box<relata_model>>) {
    guard_free(model);
}
