//! What belongs to the whole library: its version and its log.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{PoisonError, RwLock};

use super::guard::guard_value;
use super::pointers::to_c_string;

/// The major version of the ABI that this header describes. Within one, the ABI only grows.
pub const RELATA_ABI_VERSION: u32 = 1;
/// In place of an index: there is none.
pub const RELATA_NONE: u32 = 0xFFFF_FFFF;

/// How serious a log message is.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum relata_log_level {
    /// Something failed.
    RELATA_LOG_ERROR = 1,
    /// Something may be wrong.
    RELATA_LOG_WARNING = 2,
    /// Such as which runtime was loaded, or why "auto" passed over a device.
    RELATA_LOG_INFO = 3,
}

/// Takes a message, which lasts for the call. It may be called from several threads at once, and
/// must not call relata.
pub type relata_log_callback = Option<
    unsafe extern "C" fn(user_data: *mut c_void, level: relata_log_level, message: *const c_char),
>;

/// The callback and the address of its user data.
struct Logger(RwLock<(relata_log_callback, usize)>);

static LOGGER: Logger = Logger(RwLock::new((None, 0)));

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        let level = match record.level() {
            log::Level::Error => relata_log_level::RELATA_LOG_ERROR,
            log::Level::Warn => relata_log_level::RELATA_LOG_WARNING,
            _ => relata_log_level::RELATA_LOG_INFO,
        };
        let sink = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let (Some(callback), user_data) = *sink {
            // SAFETY: the host gave this pair, and the lock keeps it from being replaced meanwhile.
            unsafe {
                callback(user_data as *mut c_void, level, to_c_string(record.args()).as_ptr())
            }
        }
    }

    fn flush(&self) {}
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn relata_library_version() -> *const c_char {
    let version = concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes();
    guard_value(|| CStr::from_bytes_with_nul(version).ok().map(CStr::as_ptr))
}

/// The RELATA_ABI_VERSION that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn relata_library_abi_version() -> u32 {
    guard_value(|| Some(RELATA_ABI_VERSION))
}

/// Sends the messages of relata and ONNX Runtime to `callback`, or for NULL nowhere, which is the
/// default. Once this returns, the callback before is neither running nor called again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn relata_library_set_log(
    callback: relata_log_callback,
    user_data: *mut c_void,
) {
    guard_value(|| {
        *LOGGER.0.write().unwrap_or_else(PoisonError::into_inner) = (callback, user_data as usize);
        log::set_logger(&LOGGER).ok().map(|()| log::set_max_level(log::LevelFilter::Info))
    });
}
