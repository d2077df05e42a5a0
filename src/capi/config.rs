//! What is chosen when a model is opened.

use std::ffi::c_char;

use super::guard::{guard, guard_free, guard_new};
use super::pointers::{self, required};
use super::{relata_error, relata_status};
use crate::{Config, Gazetteer, Result};

/// How to open a model. Threads may share it once it is set up, and models may outlive it.
#[derive(Default)]
pub struct relata_config(pub(super) Config);

/// # Safety
/// As for [`guard`].
unsafe fn set(
    config: Option<&mut relata_config>,
    error: *mut *mut relata_error,
    change: impl FnOnce(&mut Config) -> Result<&mut Config>,
) -> relata_status {
    // SAFETY: the caller's promise.
    unsafe { guard(error, || change(&mut required(config, "config")?.0).map(drop)) }
}

/// A config with the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn relata_config_new() -> Option<Box<relata_config>> {
    guard_new()
}

/// "cpu" (the default), "cuda[:N]", "tensorrt[:N]", "webgpu", "coreml", "directml" or "auto".
/// Only "auto" falls back to another device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_config_set_device(
    config: Option<&mut relata_config>,
    device: *const c_char,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(config, error, |c| Ok(c.device(pointers::string(device, "device")?.parse()?))) }
}

/// The number of worker threads. 0, the default, means the CPUs that the process may use. Models
/// with the same number share their workers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_config_set_threads(
    config: Option<&mut relata_config>,
    threads: u32,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(config, error, |config| Ok(config.threads(threads as usize))) }
}

/// The path of ONNX Runtime's shared library. A process loads one runtime: the first that works.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_config_set_runtime(
    config: Option<&mut relata_config>,
    path: *const c_char,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(config, error, |config| Ok(config.runtime(pointers::path(path)?))) }
}

/// Reads a TSV or CSV table of names, types and ids, or one that `relata gazetteer` has built. It
/// types the entities that are given without a type, gives names their ids, and finds them in the
/// documents that are added to bags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_config_set_gazetteer(
    config: Option<&mut relata_config>,
    path: *const c_char,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(config, error, |c| Ok(c.gazetteer(Gazetteer::open(pointers::path(path)?)?))) }
}

/// The model file of an extractor or a tagger, for a scorer. It types the entities that neither
/// the caller nor the gazetteer does, and finds those of the documents that are added to bags. With
/// no tagger and no gazetteer, the built-in extractor finds them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_config_set_tagger(
    config: Option<&mut relata_config>,
    path: *const c_char,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(config, error, |config| Ok(config.tagger(pointers::path(path)?))) }
}

/// Makes the built-in extractor the tagger. It opens when it is first needed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_config_set_default_tagger(
    config: Option<&mut relata_config>,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe { set(config, error, |config| Ok(config.default_tagger())) }
}

/// Takes `label`, of the gazetteer or the tagger, to mean the model's type `type_name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_config_map_type(
    config: Option<&mut relata_config>,
    label: *const c_char,
    type_name: *const c_char,
    error: *mut *mut relata_error,
) -> relata_status {
    // SAFETY: the header's rules.
    unsafe {
        set(config, error, |config| {
            Ok(config.map_type(
                pointers::string(label, "label")?,
                pointers::string(type_name, "type_name")?,
            ))
        })
    }
}

/// Frees a config.
#[unsafe(no_mangle)]
pub extern "C" fn relata_config_free(config: Option<Box<relata_config>>) {
    guard_free(config);
}
