//! Arrays that lie in a buffer or in a mapped file.

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Bytes {
    whole: Arc<Whole>,
    own: Range<usize>,
}

enum Whole {
    Read(Vec<u8>),
    Mapped(memmap2::Mmap),
}

impl Bytes {
    #[allow(unsafe_code)]
    pub fn map(file: &File) -> io::Result<Self> {
        // SAFETY: the file must not change while it is open, as `Gazetteer::open` says.
        let map = unsafe { memmap2::Mmap::map(file) }?;
        Ok(Self { own: 0..map.len(), whole: Arc::new(Whole::Mapped(map)) })
    }

    pub fn part(&self, part: Range<usize>) -> Option<Self> {
        let own = self
            .get(part.clone())
            .map(|_| self.own.start + part.start..self.own.start + part.end)?;
        Some(Self { whole: self.whole.clone(), own })
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self { own: 0..bytes.len(), whole: Arc::new(Whole::Read(bytes)) }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &*self.whole {
            Whole::Read(bytes) => &bytes[self.own.clone()],
            Whole::Mapped(bytes) => &bytes[self.own.clone()],
        }
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
