//! Calls the shared library as a C program does. Each call's buffers are made before it is timed.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::{CString, c_char, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};

use libloading::Library;
use relata::capi::{RELATA_NONE, relata_instance, relata_mention};
use relata::{Instance, Mention, Place};

use crate::{THREADS, built};

type Handle = *mut c_void;

/// Its handles last until the process ends.
pub struct CModel {
    library: Library,
    model: Handle,
    extraction: Handle,
    scores: Handle,
}

/// Calls an export, with the types that `relata.h` gives it.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $kind:ty),*) -> $result:ty) => {
        // SAFETY: each use follows the header, and its arguments outlive the call.
        unsafe {
            let export = $library.get::<unsafe extern "C" fn($($kind),*) -> $result>(stringify!($name));
            export.unwrap()($($argument),*)
        }
    };
}

struct Strings {
    text: String,
    offsets: Vec<u64>,
}

impl Strings {
    fn new() -> Self {
        Self { text: String::new(), offsets: vec![0] }
    }

    fn push(&mut self, string: &str) -> u32 {
        self.text.push_str(string);
        self.offsets.push(self.text.len() as u64);
        self.offsets.len() as u32 - 2
    }
}

impl CModel {
    pub fn open(path: &Path) -> Self {
        // SAFETY: this is our own library.
        let library =
            unsafe { Library::new(built(&format!("deps/{DLL_PREFIX}relata{DLL_SUFFIX}"))) }
                .unwrap();
        let (path, mut model) = (CString::new(path.to_str().unwrap()).unwrap(), null_mut());
        let config = call!(library, relata_config_new() -> Handle);
        call!(library, relata_config_set_threads(config => Handle, THREADS as u32 => u32, null_mut() => Handle) -> i32);
        let status = call!(library, relata_model_open(
            path.as_ptr() => *const c_char, config => Handle, &mut model => *mut Handle, null_mut() => Handle
        ) -> i32);
        assert_eq!(status, 0);
        let extraction = call!(library, relata_extraction_new() -> Handle);
        let scores = call!(library, relata_scores_new() -> Handle);
        Self { library, model, extraction, scores }
    }

    pub fn extract(&self, texts: &[&str]) -> impl FnMut() + use<'_> {
        let mut strings = Strings::new();
        texts.iter().for_each(|text| _ = strings.push(text));
        move || {
            let Strings { text, offsets } = &strings;
            let status = call!(self.library, relata_model_extract(
                self.model => Handle, text.as_ptr() => *const u8, text.len() => usize,
                offsets.as_ptr() => *const u64, offsets.len() - 1 => usize,
                null() => *const c_void, self.extraction => Handle, null_mut() => Handle
            ) -> i32);
            assert_eq!(status, 0);
        }
    }

    pub fn score(&self, instances: &[Instance<'_>]) -> impl FnMut() + use<'_> {
        let mut strings = Strings::new();
        let record = |instance: &Instance<'_>| relata_instance {
            sentence: strings.push(instance.text),
            head: self.mention(&instance.head, &mut strings),
            tail: self.mention(&instance.tail, &mut strings),
        };
        let instances: Vec<_> = instances.iter().map(record).collect();
        move || {
            let Strings { text, offsets } = &strings;
            let status = call!(self.library, relata_model_score(
                self.model => Handle, text.as_ptr() => *const u8, text.len() => usize,
                offsets.as_ptr() => *const u64, offsets.len() - 1 => usize,
                instances.as_ptr() => *const relata_instance, instances.len() => usize,
                null() => *const c_void, self.scores => Handle, null_mut() => Handle
            ) -> i32);
            let failure = call!(self.library, relata_scores_message(self.scores => Handle, 0 => usize) -> Handle);
            assert_eq!((status, failure), (0, null_mut()));
        }
    }

    fn mention(&self, mention: &Mention<'_>, strings: &mut Strings) -> relata_mention {
        let Place::Name(name) = mention.place else { unreachable!("the data gives names") };
        let (kind, mut type_index) = (CString::new(mention.kind.unwrap()).unwrap(), RELATA_NONE);
        call!(self.library, relata_model_find_type(
            self.model => Handle, kind.as_ptr() => *const c_char, &mut type_index => *mut u32, null_mut() => Handle
        ) -> i32);
        relata_mention {
            id: strings.push(mention.id.unwrap()),
            name: strings.push(name),
            start: 0,
            end: 0,
            type_index,
        }
    }
}
